// An immediate command list that runs its commands in order, and that any thread may wait for. A command
// queue of the program's may stand in its place, and then gets the commands at each barrier that has an
// event.
//
// The driver lets one thread at a time use a list, and a wait may have to append a barrier. So all appending
// is under `mutex_`, which is never held during a wait. While the list is lent, only the borrower appends.
#pragma once

#include "backends/level_zero/command_queue.hpp"

#include <thread>

namespace falx::level_zero {

class command_list {
public:
  // Unless the driver keeps it `in_order`, a barrier follows each command.
  command_list(gpu_device &gpu, void *handle, bool in_order)
      : owner_(*gpu.owner), handle_(handle),
        queue_(as_queue(handle) ? std::make_shared<command_queue>(gpu, as_queue(handle)) : nullptr),
        in_order_(in_order) {}

  // Calls `add` with a list.
  template <class Add> void append(Add add) {
    const std::scoped_lock lock(mutex_);
    follow_earlier_commands();
    add(open_list());
    note_command();
  }
  shared_event append_timestamp();
  // `keeper` keeps the event alive.
  void wait_for(void *awaited, std::shared_ptr<void> keeper);

  // For code that appends to `handle()` by itself, and that may call anything meanwhile.
  void lend(const std::function<void()> &borrower);
  // Unless this thread has borrowed it, the program may append to it at any time from now on.
  void *handle();

  // An event after Falx's own commands, for which no shared list is touched. Null if there are none.
  shared_event own_end();
  // The same after the program's commands too.
  shared_event end();
  bool is_idle();
  // Lets go of what the commands that have ended needed.
  void collect();

  void take_ownership();
  // The handle is not used again.
  void retire();

private:
  // These need `mutex_`.
  void *open_list() { return queue_ ? queue_->open_list() : handle_; }
  void mark(shared_event done, void *awaited = nullptr);
  void follow_earlier_commands();
  void note_command();
  bool may_append() const;

  void keep_until(shared_event done, std::shared_ptr<void> object);

  context &owner_;
  void *handle_;
  std::shared_ptr<command_queue> queue_;
  bool in_order_;
  bool owns_handle_ = false;

  std::mutex mutex_;
  shared_event last_;
  bool is_unmarked_ = false; // commands follow `last_`
  bool is_shared_ = false;
  bool is_retired_ = false;
  std::thread::id borrower_;

  std::mutex kept_mutex_;
  std::deque<std::pair<shared_event, std::shared_ptr<void>>> kept_;
};

} // namespace falx::level_zero
