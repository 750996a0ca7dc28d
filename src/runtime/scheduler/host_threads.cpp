#include "runtime/scheduler/host_threads.hpp"

#include "device/error.hpp"
#include "os/floating_point.hpp"
#include "os/fork.hpp"
#include "os/machine.hpp"

#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <utility>

namespace falx::runtime {
namespace {

constexpr size_t most_threads = 1024;
constexpr std::chrono::seconds idle_life{5};

thread_local bool is_host_thread = false;

class host_threads final : os::thread_owner {
public:
  host_threads() { enlist(); }

  void finish() {
    std::unique_lock lock(mutex_);
    if (gave_up_ || rested_.wait_for(lock, os::rest_patience, [&] { return is_at_rest(); })) return;
    gave_up_ = true;
    report(std::runtime_error(concat("the program is exiting, and a host task has not ended within ",
                                     os::rest_patience.count(), " seconds. Wait for its queue first.")));
  }

  void reserve() {
    const std::scoped_lock lock(mutex_);
    if (const std::error_code refusal = threads_ == 0 ? add_thread() : std::error_code())
      fail(error_kind::runtime, spell_refused_thread("host tasks", refusal));
  }

  void post(std::function<void()> task) {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
    if (tasks_.size() <= free_ || threads_ == most_threads) return posted_.notify_one();
    if (const std::error_code refusal = add_thread(); refusal && !std::exchange(was_refused_, true))
      report(std::runtime_error(concat(spell_refused_thread("host tasks", refusal), " Meanwhile only ",
                                       threads_, " can run at a time.")));
  }

private:
  std::error_code add_thread() {
    const std::error_code refusal = os::start_thread("falx-host", {}, [this] { work(); });
    if (refusal) return refusal;
    ++threads_;
    ++free_;
    return {};
  }

  bool is_at_rest() const { return tasks_.empty() && threads_ - free_ == (is_host_thread ? 1 : 0); }

  bool try_freeze() override {
    std::unique_lock lock(mutex_);
    return is_at_rest() && lock.release();
  }
  void thaw() override { mutex_.unlock(); }
  void forget_threads() override {
    std::construct_at(&mutex_);
    std::construct_at(&posted_);
    std::construct_at(&rested_);
    std::construct_at(&tasks_);
    threads_ = is_host_thread ? 1 : 0;
    free_ = 0;
  }

  void work() {
    is_host_thread = true;
    std::unique_lock lock(mutex_);
    const auto has_task = [&] { return !tasks_.empty(); };
    while (posted_.wait_for(lock, idle_life, has_task) || threads_ == 1) {
      posted_.wait(lock, has_task); // the last thread stays
      std::function<void()> task = std::move(tasks_.front());
      tasks_.pop_front();
      --free_;
      lock.unlock();
      {
        const os::default_floating_point environment; // what a task sets does not reach the next
        std::exchange(task, nullptr)();
      }
      lock.lock();
      ++free_;
      rested_.notify_all();
    }
    --free_;
    --threads_;
  }

  std::mutex mutex_;
  std::condition_variable posted_, rested_;
  std::deque<std::function<void()>> tasks_;
  size_t threads_ = 0;
  size_t free_ = 0;
  bool gave_up_ = false;
  bool was_refused_ = false;
};

host_threads &threads() {
  static auto &instance = *new host_threads;
  return instance;
}

} // namespace

void reserve_host_thread() { threads().reserve(); }

void run_on_host_thread(std::function<void()> task) {
  [[maybe_unused]] static const int registered = std::atexit(finish_host_threads);
  threads().post(std::move(task));
}

void finish_host_threads() { threads().finish(); }

} // namespace falx::runtime
