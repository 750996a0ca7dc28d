#include "device/output_poll.hpp"

#include "device/error.hpp"
#include "os/fork.hpp"
#include "os/machine.hpp"

#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

namespace falx {
namespace {

// The lock is held during each call.
class polling_thread final : os::thread_owner {
public:
  polling_thread() { enlist(); }

  static polling_thread &get() {
    static auto &instance = *new polling_thread;
    return instance;
  }

  bool add(const std::function<bool()> &poll) {
    const std::scoped_lock lock(mutex_);
    is_running_ = is_running_ || !os::start_thread("falx-output", {}, [this] { work(); });
    if (is_running_) polls_.insert(&poll);
    added_.notify_one();
    return is_running_;
  }

  void remove(const std::function<bool()> &poll) {
    const std::scoped_lock lock(mutex_);
    polls_.erase(&poll);
  }

private:
  bool try_freeze() override { return mutex_.try_lock(); }
  void thaw() override { mutex_.unlock(); }
  void forget_threads() override {
    std::construct_at(&mutex_);
    std::construct_at(&added_);
    std::construct_at(&polls_);
    is_running_ = false;
  }

  void work() {
    constexpr std::chrono::microseconds shortest_nap{50}, longest_nap{5000};
    for (auto nap = longest_nap;; nap = std::min(2 * nap, longest_nap)) {
      std::this_thread::sleep_for(nap);
      std::unique_lock lock(mutex_);
      added_.wait(lock, [&] { return !polls_.empty(); });
      for (const std::function<bool()> *poll : polls_)
        run_or_report([&] {
          if ((*poll)()) nap = shortest_nap;
        });
    }
  }

  std::mutex mutex_;
  std::condition_variable added_;
  std::set<const std::function<bool()> *> polls_;
  bool is_running_ = false;
};

} // namespace

output_poll::output_poll(output_window &window, std::function<bool()> empty_if_full)
    : empty_if_full_(std::move(empty_if_full)) {
  if (!window.is_fixed && !polling_thread::get().add(empty_if_full_)) window.is_fixed = 1;
}

output_poll::~output_poll() { polling_thread::get().remove(empty_if_full_); }

void report_dropped_output(const char *remedy) {
  report(std::runtime_error(concat(
      "a kernel's output overflowed a buffer that cannot be emptied while it runs, and the rest is lost. ",
      remedy)));
}

} // namespace falx
