#include "backends/level_zero/command_list.hpp"

#include "device/error.hpp"

#include <utility>

namespace falx::level_zero {
namespace {

// In an empty list, a barrier ends within this time.
constexpr uint64_t patience_ns = 20'000'000;

} // namespace

void command_list::mark(shared_event done, void *awaited) {
  driver.zeCommandListAppendBarrier(open_list(), done->handle, awaited ? 1 : 0, awaited ? &awaited : nullptr);
  done->is_submitted = true;
  if (queue_) queue_->submit(done);
  last_ = std::move(done);
  is_unmarked_ = false;
}

void command_list::follow_earlier_commands() {
  if (!in_order_ && (is_unmarked_ || is_shared_))
    driver.zeCommandListAppendBarrier(open_list(), nullptr, 0, nullptr);
}

// The command will run, so it must not count as failed. Whatever comes next tries the barrier again.
void command_list::note_command() try {
  is_unmarked_ = true;
  if (!in_order_ || is_shared_) mark(owner_.take_event());
} catch (const error &) { // NOLINT(bugprone-empty-catch)
}

bool command_list::may_append() const {
  return !is_retired_ && (borrower_ == std::thread::id() || borrower_ == std::this_thread::get_id());
}

shared_event command_list::append_timestamp() {
  shared_event done = owner_.take_event();
  const std::scoped_lock lock(mutex_);
  follow_earlier_commands();
  driver.zeCommandListAppendWriteGlobalTimestamp(open_list(), done->ticks, nullptr, 0, nullptr);
  is_unmarked_ = true;
  mark(done);
  return done;
}

// A barrier that is given events need not wait for earlier commands, so those have their own.
void command_list::wait_for(void *awaited, std::shared_ptr<void> keeper) {
  const shared_event done = owner_.take_event();
  {
    const std::scoped_lock lock(mutex_);
    follow_earlier_commands();
    mark(done, awaited);
  }
  keep_until(done, std::move(keeper));
}

void command_list::lend(const std::function<void()> &borrower) {
  std::unique_lock lock(mutex_);
  if (is_unmarked_ || (is_shared_ && !in_order_)) mark(owner_.take_event());
  const std::thread::id outer = std::exchange(borrower_, std::this_thread::get_id());
  is_unmarked_ = true;
  lock.unlock();
  const auto take_back = [&] {
    lock.lock();
    borrower_ = outer;
    note_command();
  };
  try {
    borrower();
  } catch (...) {
    take_back();
    throw;
  }
  take_back();
}

void *command_list::handle() {
  const std::scoped_lock lock(mutex_);
  if (is_shared_ || borrower_ == std::this_thread::get_id()) return handle_;
  if (is_unmarked_ && may_append()) mark(owner_.take_event());
  is_shared_ = true;
  return handle_;
}

shared_event command_list::own_end() {
  const std::scoped_lock lock(mutex_);
  if (may_append() && (is_unmarked_ || borrower_ != std::thread::id())) mark(owner_.take_event());
  return last_;
}

shared_event command_list::end() {
  const std::scoped_lock lock(mutex_);
  if (may_append() && (is_unmarked_ || is_shared_ || !last_ || borrower_ != std::thread::id()))
    mark(owner_.take_event());
  return last_;
}

bool command_list::is_idle() {
  std::unique_lock lock(mutex_);
  if (borrower_ != std::thread::id()) return false;
  if (in_order_ && (is_unmarked_ || is_shared_))
    return driver.zeCommandListHostSynchronize.unless(status::not_ready, handle_, 0);
  const bool has_other_work = is_shared_ && !is_retired_;
  lock.unlock();
  if (const shared_event own = own_end(); own && !own->is_reached()) return false;
  // An older driver cannot be asked whether a list is empty.
  return !has_other_work || end()->wait(patience_ns);
}

void command_list::keep_until(shared_event done, std::shared_ptr<void> object) {
  std::unique_lock lock(kept_mutex_);
  kept_.emplace_back(std::move(done), std::move(object));
  lock.unlock();
  collect();
}

void command_list::collect() {
  const std::scoped_lock lock(kept_mutex_);
  while (!kept_.empty() && !kept_.front().first->is_pending()) kept_.pop_front();
}

void command_list::take_ownership() {
  owns_handle_ = true;
  if (queue_) queue_->take_ownership();
}

void command_list::retire() {
  std::unique_lock lock(mutex_);
  is_retired_ = true;
  // A list that the program keeps may be destroyed as soon as its commands have ended, so it gets no more.
  if (owns_handle_ || is_unmarked_) mark(owner_.take_event());
  const shared_event done = last_;
  if (!done || (!owns_handle_ && !queue_)) return;
  std::shared_ptr<void> unused = std::move(queue_);
  lock.unlock();
  if (owns_handle_) done->wait(patience_ns);
  keep_until(done, unused ? std::move(unused) : std::shared_ptr<void>(owned_list(handle_)));
}

} // namespace falx::level_zero
