#include "runtime/scheduler/recent_kernels.hpp"

#include "device/error.hpp"

#include <algorithm>
#include <vector>

namespace falx::runtime {

std::string recent_kernels::spell_in_flight() const {
  std::vector<const std::string *> labels;
  for (uint64_t step = 0, oldest = count_; step < entries_.size(); ++step) {
    const entry &slot = entries_[(oldest + step) % entries_.size()];
    const std::atomic<uint64_t> *completed = slot.completed;
    if (completed && *completed < slot.position && std::ranges::count(labels, slot.label.load()) == 0)
      labels.push_back(slot.label);
  }
  if (labels.empty()) return {};
  return concat(
      ". In flight, oldest first: ", join(labels, ", ", [](const std::string *label) { return *label; }),
      ". 'falx check -- PROGRAM' finds the access that is at fault.");
}

} // namespace falx::runtime
