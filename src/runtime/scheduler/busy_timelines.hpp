// The timelines of a device that may have unfinished work, so that waiting for it need not visit them all.
#pragma once

#include <mutex>
#include <vector>

namespace falx::runtime {

class timeline;

// A timeline counts a command and then reads its `is_listed`. Pruning clears that and then reads the count.
// So one of the two sees the other, and no timeline with work drops out. `mutex_` guards the rest, and the
// writes of `is_listed`.
class busy_timelines {
public:
  // For one more timeline, so that `add` cannot fail.
  void make_room();
  // After the timeline has counted a command.
  void add(timeline &line) noexcept;
  // For all commands that have been issued.
  void wait();

private:
  std::mutex mutex_;
  std::vector<timeline *> listed_;
  size_t known_ = 0;
};

} // namespace falx::runtime
