#include "drivers/mock_faults.hpp"

#include <map>
#include <mutex>

namespace mock {
namespace {

constexpr std::align_val_t alignment{256};

struct shared_state {
  std::mutex mutex;
  std::function<bool(const std::string &)> decide;
  std::map<void *, size_t> allocations;
};

shared_state &state() {
  static auto &instance = *new shared_state;
  return instance;
}

} // namespace

void fail_when(std::function<bool(const std::string &)> decide) {
  const std::scoped_lock lock(state().mutex);
  state().decide = std::move(decide);
}

bool is_to_fail(const char *function) {
  const std::scoped_lock lock(state().mutex);
  return state().decide && state().decide(function);
}

std::vector<size_t> live_allocation_sizes() {
  const std::scoped_lock lock(state().mutex);
  std::vector<size_t> sizes;
  sizes.reserve(state().allocations.size());
  for (const auto &[memory, bytes] : state().allocations) sizes.push_back(bytes);
  return sizes;
}

void *allocate(size_t bytes) {
  const std::scoped_lock lock(state().mutex);
  return state().allocations.emplace(operator new(bytes, alignment), bytes).first->first;
}

void release(void *memory) {
  const std::scoped_lock lock(state().mutex);
  state().allocations.erase(memory);
  operator delete(memory, alignment);
}

} // namespace mock
