// The checker's view of one launch: what memory it may use, and where its findings go.
#pragma once

#include "abi/checker.hpp"
#include "runtime/check/usm_history.hpp"
#include "runtime/programs/kernel_launch.hpp"

#include <array>
#include <deque>

namespace falx::check {

struct region : bounds {
  enum class kind : uint8_t { usm, accessor, local, own, freed, foreign };

  kind what = kind::foreign;
  uint64_t bytes = 0;
  bool is_written = true;       // if not, no access to it can race
  std::string name;             // "a local accessor"
  access_marks *used = nullptr; // of USM
};

class checked_launch : public hooks {
public:
  using allocation_opener = marked_allocation (*)(const void *start);

  // Also puts its address in the launch's arguments.
  checked_launch(const hooks &calls, allocation_opener open, runtime::kernel_launch &launch,
                 const program &code, uint32_t sub_group_size);

  // For an origin in global memory.
  region region_around(uint64_t origin, const void *kernel_code);
  // `offset` is from the start of the local accessors. Null if there is none.
  const runtime::accessor_extent *local_accessor_at(uint64_t offset) const;

  uint32_t position_of(uint32_t site) const { return site_positions_[site]; }
  // "blur.cpp:44", or nothing without debug information.
  const std::string &spell_position(uint32_t position) const { return positions_[position]; }
  // Whether nothing of this kind has been reported at the site.
  bool is_news(uint32_t site, const char *kind) const;
  void report(const std::string &work_item, uint32_t site, const std::string &what) const;

  // For the summary.
  void count() const;
  // Once it has ended.
  std::vector<marked_allocation> take_marks() { return std::exchange(marked_, {}); }

  const uint64_t serial; // unique in the process
  const launch_block geometry;
  const launch_kind kind;
  const unsigned dimensions;
  const uint32_t group_size;
  const uint32_t sub_group_size;
  const uint64_t local_bytes;

  // Each thread's clock when the launch began. What came before cannot race with it.
  std::once_flag began;
  std::array<uint64_t, footprint::thread_count> first_times{};
  std::atomic<bool> releases_to_host{false}; // with an atomic or a fence of system scope

private:
  void read_notes(const std::string &notes, const std::byte *arguments);
  region make_region(region::kind what, uint64_t begin, uint64_t bytes, uint64_t reach,
                     std::string name) const;

  access_marks *marks_of(const void *start);

  allocation_opener open_;
  const runtime::kernel &code_;
  std::vector<runtime::accessor_extent> accessors_;
  uint64_t arguments_begin_, arguments_bytes_;
  std::optional<std::vector<uint64_t>> written_pointers_; // nothing if they are unknown
  std::vector<std::string> positions_ = {""};
  std::vector<uint32_t> site_positions_;
  std::mutex marks_mutex_;
  std::vector<marked_allocation> marked_;
  std::map<const void *, access_marks *> marks_by_start_;
};

} // namespace falx::check
