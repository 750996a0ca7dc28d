// The kernels that went to a device last. A GPU reports a fault long after the launch, and does not say
// whose.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

namespace falx::runtime {

class recent_kernels {
public:
  // The kernel has finished once `completed` reaches `position`. That and `label` live until the process
  // ends.
  void add(const std::atomic<uint64_t> &completed, uint64_t position, const std::string &label) {
    entry &slot = entries_[count_.fetch_add(1, std::memory_order_relaxed) % entries_.size()];
    slot.position.store(position, std::memory_order_relaxed);
    slot.label.store(&label, std::memory_order_release);
    slot.completed.store(&completed, std::memory_order_release);
  }

  // A sentence on those that are not known to have finished; empty if there are none.
  std::string spell_in_flight() const;

private:
  struct entry {
    std::atomic<const std::atomic<uint64_t> *> completed{nullptr};
    std::atomic<uint64_t> position{0};
    std::atomic<const std::string *> label{nullptr};
  };

  std::array<entry, 256> entries_;
  std::atomic<uint64_t> count_{0};
};

} // namespace falx::runtime
