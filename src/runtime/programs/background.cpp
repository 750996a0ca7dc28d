#include "runtime/programs/background.hpp"

#include "os/fork.hpp"
#include "os/machine.hpp"
#include "os/private_descriptors.hpp"
#include "os/shared_library.hpp"

#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <map>
#include <mutex>

namespace falx::runtime {
namespace {

thread_local bool is_job_thread = false;

class job_queue final : os::thread_owner {
public:
  job_queue() { enlist(); }

  void post(urgency level, std::function<void()> job) {
    const std::scoped_lock lock(mutex_);
    if (stopping_) return;
    pausing_ = false;
    jobs_.emplace(level, std::move(job));
    add_thread();
  }

  void finish_running_jobs(bool for_good) {
    std::unique_lock lock(mutex_);
    if (has_finished_) return;
    stopping_ = true;
    jobs_.clear();
    idle_.wait_for(lock, std::chrono::seconds(30), [&] { return running_ == 0; });
    stopping_ = has_finished_ = for_good;
  }

private:
  void add_thread() {
    if (threads_ == most_threads_ || jobs_.empty()) return;
    const std::error_code refusal = os::start_thread("falx-compile", {}, [this] { work(); });
    if (!refusal) ++threads_;
  }

  // A driver that forks inside a job goes on to run a program of its own.
  bool try_freeze() override {
    std::unique_lock lock(mutex_);
    pausing_ = running_ > 0 && !is_job_thread;
    return !pausing_ && lock.release();
  }
  void thaw() override {
    if (threads_ == 0) add_thread();
    mutex_.unlock();
  }
  void forget_threads() override {
    std::construct_at(&mutex_);
    std::construct_at(&idle_);
    if (os::forks.lost_work) std::construct_at(&jobs_);
    threads_ = running_ = 0;
  }

  void work() {
    is_job_thread = true;
    os::use_private_descriptors();
    // A library's constructor may launch kernels, and must not find their locks held by a job that is itself
    // waiting for the loader.
    os::wait_for_loader();
    std::unique_lock lock(mutex_);
    while (!jobs_.empty() && !pausing_) {
      const std::function<void()> job = std::move(jobs_.extract(jobs_.begin()).mapped());
      ++running_;
      lock.unlock();
      try {
        job();
      } catch (const std::exception &) { // NOLINT(bugprone-empty-catch): see run_in_background
      }
      lock.lock();
      if (--running_ == 0) idle_.notify_all();
    }
    --threads_;
  }

  const size_t most_threads_ = std::clamp<size_t>(os::allowed_processors().size() / 2, 1, 4);
  std::mutex mutex_;
  std::condition_variable idle_;
  std::multimap<urgency, std::function<void()>> jobs_;
  size_t threads_ = 0;
  size_t running_ = 0;
  bool stopping_ = false;
  bool has_finished_ = false;
  bool pausing_ = false; // for a fork
};

job_queue &jobs() {
  static auto &instance = *new job_queue;
  return instance;
}

// `exit` destroys its thread's objects before it runs any handler, and so before a driver shuts down.
struct exit_watch {
  exit_watch() = default;
  exit_watch(const exit_watch &) = delete;
  exit_watch &operator=(const exit_watch &) = delete;
  ~exit_watch() { jobs().finish_running_jobs(gettid() == getpid()); }
};

[[gnu::constructor]] void watch_the_loading_thread() { thread_local const exit_watch watch; }

} // namespace

void run_in_background(urgency level, std::function<void()> job) {
  // For an exit from another thread.
  [[maybe_unused]] static const int registered = std::atexit([] { jobs().finish_running_jobs(true); });
  jobs().post(level, std::move(job));
}

} // namespace falx::runtime
