// The order in which one thread runs work-items, and so which of their accesses are ordered.
//
// A turn is one work-item's run from a barrier to the next. The scalar path gives all of a sub-group's turns
// between two work-group barriers in one piece, so what is ordered before a turn is two spans of time.
#pragma once

#include "runtime/check/checked_launch.hpp"

namespace falx::check {

class turns {
public:
  turns();
  turns(const turns &) = delete;
  turns &operator=(const turns &) = delete;
  ~turns();

  // Over all threads and launches.
  static uint64_t started_items();

  void join(checked_launch &launch);
  // Returns whether a new work-group begins.
  bool start(uint64_t x, uint64_t y, uint64_t z, uint32_t item);
  // For a kernel without work-groups.
  void start_alone(uint64_t x, uint64_t y, uint64_t z) {
    clock_->time.store(++now_, std::memory_order_relaxed);
    count_start();
    group_ = {x, y, z};
    group_start_ = phase_start_ = sub_group_start_ = round_start_ = now_;
    group_acquired_ = acquired_from_device_ = item_acquired_[0] = false;
  }
  void wait(bool for_sub_group, uint32_t site) {
    stops_[item_] = {site, for_sub_group ? stop::sub_group : stop::group};
  }
  // Reports a barrier that only some have reached.
  void resume(uint32_t item);
  // The work-item may have seen what any other did. That is not followed in detail, but taken on trust.
  void acquire(bool from_device) {
    group_acquired_ = item_acquired_[item_] = true;
    acquired_from_device_ |= from_device;
  }

  footprint stamp() const { return {now_, thread_}; }
  bool is_of_this_group(footprint earlier) const {
    return earlier.thread == thread_ && earlier.time >= group_start_;
  }
  // Since the last work-group barrier, or the group's start.
  bool is_of_this_phase(footprint earlier) const {
    return earlier.thread == thread_ && earlier.time >= phase_start_;
  }
  // Whether nothing but a work-group barrier orders this work-item after others.
  bool has_only_group_barriers() const { return round_start_ == sub_group_start_ && !group_acquired_; }
  bool is_ordered_after(footprint earlier) const {
    if (!is_of_this_group(earlier))
      return earlier.time <= launch_->first_times[earlier.thread] || group_acquired_ || thread_ == 0;
    return earlier.time == now_ || earlier.time < phase_start_ ||
           (earlier.time >= sub_group_start_ && earlier.time < round_start_) || item_acquired_[item_];
  }

  // The scope that two atomics need if the other is `earlier`. None does if they are ordered.
  atomic_among scope_needed_with(footprint earlier) const {
    if (!is_of_this_group(earlier))
      return earlier.time <= launch_->first_times[earlier.thread] || acquired_from_device_ || thread_ == 0
                 ? nobody
                 : device;
    if (is_ordered_after(earlier)) return nobody;
    return earlier.time >= sub_group_start_ ? sub_group : work_group;
  }

  std::string spell_work_item() const;
  std::string spell_author(footprint earlier) const;

private:
  struct stop {
    enum kind : uint8_t { none, group, sub_group };
    uint32_t site = 0;
    kind what = none;

    bool operator==(const stop &) const = default;
  };

  struct alignas(64) thread_clock {
    std::atomic<uint64_t> time, starts;
    std::atomic<bool> taken;
  };
  static std::array<thread_clock, footprint::thread_count> clocks;

  void count_start() {
    clock_->starts.store(clock_->starts.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }
  void begin_turn(uint32_t item);
  void release(uint32_t first, uint32_t end, stop reached);
  std::string spell_ids(std::array<uint64_t, 3> ids) const;
  std::string spell_item(uint32_t item) const;

  uint8_t thread_ = 0; // 0 if there are too many to tell apart
  thread_clock *clock_ = nullptr;
  const checked_launch *launch_ = nullptr;
  std::array<uint64_t, 3> group_{};
  uint32_t item_ = 0;
  uint64_t now_ = 0;
  uint64_t group_start_ = 0, phase_start_ = 0, sub_group_start_ = 0, round_start_ = 0;
  bool group_acquired_ = false, acquired_from_device_ = false;
  std::vector<uint8_t> item_acquired_;
  std::vector<stop> stops_;
  std::vector<uint16_t> items_of_phase_; // by time
};

} // namespace falx::check
