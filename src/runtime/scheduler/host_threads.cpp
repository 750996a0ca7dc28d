#include "runtime/scheduler/host_threads.hpp"

#include "os/machine.hpp"

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>

namespace falx::runtime {
namespace {

constexpr size_t most_threads = 1024;
constexpr std::chrono::seconds idle_life{5};

class host_threads {
public:
  void post(std::function<void()> task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    if (tasks_.size() <= free_ || threads_ == most_threads) {
      posted_.notify_one();
      return;
    }
    os::start_thread("falx-host", {}, [this] { work(); });
    ++threads_;
    ++free_;
  }

private:
  void work() {
    std::unique_lock lock(mutex_);
    while (posted_.wait_for(lock, idle_life, [&] { return !tasks_.empty(); })) {
      std::function<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      --free_;
      lock.unlock();
      task();
      task = nullptr;
      lock.lock();
      ++free_;
    }
    --free_;
    --threads_;
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<std::function<void()>> tasks_;
  size_t threads_ = 0;
  size_t free_ = 0;
};

} // namespace

void run_on_host_thread(std::function<void()> task) {
  static auto &threads = *new host_threads;
  threads.post(std::move(task));
}

} // namespace falx::runtime
