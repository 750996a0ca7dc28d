#include "os/fork.hpp"

#include <pthread.h>

#include <algorithm>
#include <mutex>
#include <thread>
#include <vector>

namespace falx::os {
namespace {

struct owner_list {
  // Work passes from one owner's threads to another's, so all must be at rest at the same time.
  bool try_freeze_all() {
    frozen.clear();
    std::ranges::copy_if(all, std::back_inserter(frozen), &thread_owner::try_freeze);
    return frozen.size() == all.size();
  }

  std::mutex mutex;
  std::vector<thread_owner *> all, frozen;
};

owner_list &owners() {
  static auto &instance = *new owner_list;
  return instance;
}

void thaw() {
  for (thread_owner *each : owners().frozen) each->thaw();
  owners().mutex.unlock();
}

void freeze() {
  const auto deadline = std::chrono::steady_clock::now() + rest_patience;
  for (;; std::this_thread::sleep_for(std::chrono::microseconds(200))) {
    owners().mutex.lock();
    if (forks.lost_work) return owners().frozen.clear();
    if (owners().try_freeze_all() || std::chrono::steady_clock::now() > deadline) return;
    thaw();
  }
}

void start_child() {
  ++forks.generation;
  forks.lost_work = owners().frozen.size() < owners().all.size();
  for (thread_owner *each : owners().all) each->forget_threads();
  owners().mutex.unlock();
}

} // namespace

void thread_owner::enlist() {
  watch_forks();
  const std::scoped_lock lock(owners().mutex);
  owners().all.push_back(this);
}

void watch_forks() {
  [[maybe_unused]] static const int registered = pthread_atfork(freeze, thaw, start_child);
}

} // namespace falx::os
