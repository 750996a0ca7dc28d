// Which commands happen before which, by what the program has asked for and not by how they ran.
//
// Commands that follow each other share a lane, and a vector clock has a count for each lane. All threads of
// the host are one, since what orders them cannot be seen. Each such simplification adds order, so it can
// only hide a finding.
#pragma once

#include "runtime/check/places.hpp"
#include "runtime/scheduler/work_queue.hpp"

namespace falx::check {

struct vector_clock {
  static constexpr unsigned lanes = 64;

  void join(const vector_clock &other) {
    for (unsigned lane = 0; lane < lanes; ++lane) counts[lane] = std::max(counts[lane], other.counts[lane]);
  }

  std::array<uint32_t, lanes> counts{};
};

struct checked_command {
  // Null for one that the runtime made by itself.
  static std::shared_ptr<checked_command> of(const runtime::command &made) {
    return std::static_pointer_cast<checked_command>(made.inspection);
  }
  bool is_within(const vector_clock &other) const { return other.counts[lane] >= clock.counts[lane]; }
  // "kernel 'blur' (blur.cpp:41)", "a copy of 64 bytes (blur.cpp:40)"
  std::string spell() const { return is_kernel ? name : name + " (" + submitted_at.spell() + ')'; }

  const place &submitted_at;
  std::string name;
  bool is_kernel = false;
  const void *queue = nullptr; // only compared
  vector_clock clock;          // of itself and all that it follows
  unsigned lane = 0;
  bool talks_to_host = false;   // so the host may have learnt that it is done
  bool may_free_target = false; // the runtime owns what it writes, and so needs no wait to free it
};

class command_order {
public:
  void add(checked_command &next, const runtime::stream_queue &queue, const runtime::submission &given);
  // What held it up on the host may have waited for more.
  void start(checked_command &ready) const { ready.clock.join(host_); }

  // These return whether the host has learnt anything.
  bool saw(const vector_clock &reached);
  bool saw_idle(const runtime::stream_queue &queue);
  bool saw_written(const runtime::buffer_storage &buffer, bool and_read);
  bool saw_all_idle() { return saw(latest_); }

  bool was_waited_for(const checked_command &earlier) const { return earlier.is_within(host_); }

private:
  vector_clock host_, latest_;
  std::array<vector_clock, vector_clock::lanes> lane_ends_;
  unsigned next_shared_lane_ = 0;
};

} // namespace falx::check
