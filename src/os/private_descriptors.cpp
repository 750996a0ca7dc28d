#include "os/private_descriptors.hpp"

#include "os/machine.hpp"

#include <unistd.h>

#include <condition_variable>
#include <mutex>
#include <utility>

extern "C" [[gnu::weak]] void __tsan_init(); // NOLINT(bugprone-reserved-identifier)

namespace falx::os {
namespace {

thread_local const private_descriptors *table_of_thread = nullptr;

bool leave_shared_table() {
  // ThreadSanitizer knows a descriptor by its number alone, and would report races between two tables.
  if (__tsan_init || close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_UNSHARE) != 0) return false;
  close(STDIN_FILENO);
  close(STDOUT_FILENO);
  return true;
}

} // namespace

struct private_descriptors::mailbox {
  void serve() {
    std::unique_lock lock(mutex);
    is_private = leave_shared_table();
    for (;;) {
      changed.wait(lock, [&] { return action || is_closed; });
      if (is_closed) return;
      try {
        (*action)();
      } catch (...) {
        thrown = std::current_exception();
      }
      action = nullptr;
      changed.notify_one();
    }
  }

  std::mutex mutex;
  std::condition_variable changed;
  const std::function<void()> *action = nullptr;
  std::exception_ptr thrown;
  bool is_private = false;
  bool is_closed = false;
};

private_descriptors::private_descriptors() : mailbox_(std::make_shared<mailbox>()) {
  if (start_thread("falx-files", {}, [box = mailbox_] { box->serve(); })) mailbox_.reset();
}

private_descriptors::~private_descriptors() {
  if (!mailbox_) return;
  const std::scoped_lock lock(mailbox_->mutex);
  mailbox_->is_closed = true;
  mailbox_->changed.notify_one();
}

bool private_descriptors::is_private() const { return mailbox_ && mailbox_->is_private; }

void private_descriptors::run(const std::function<void()> &action) const {
  if (!mailbox_) return action();
  std::unique_lock lock(mailbox_->mutex);
  mailbox_->action = &action;
  mailbox_->changed.notify_one();
  mailbox_->changed.wait(lock, [&] { return !mailbox_->action; });
  if (mailbox_->thrown) std::rethrow_exception(std::exchange(mailbox_->thrown, nullptr));
}

void use_private_descriptors() {
  thread_local const private_descriptors table;
  table_of_thread = &table;
}

void run_file_action(const std::function<void()> &action) {
  if (table_of_thread)
    table_of_thread->run(action);
  else
    action();
}

} // namespace falx::os
