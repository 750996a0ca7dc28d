#include "backends/level_zero/command_queue.hpp"

#include <utility>

namespace falx::level_zero {

void *command_queue::open_list() {
  if (next_.done) submit(next_.done);
  if (next_.list) return next_.list.get();
  // A list has surely ended once a later one has signalled.
  if (submitted_.size() > 1 && submitted_[1].done->is_reached()) {
    driver.zeCommandListReset(submitted_.front().list.get());
    next_.list = std::move(submitted_.front().list);
    submitted_.pop_front();
  } else {
    const list_description wanted{.group = gpu_.able.queue_group};
    next_.list.reset(result_of(driver.zeCommandListCreate, gpu_.owner->handle(), gpu_.handle, &wanted));
  }
  return next_.list.get();
}

void command_queue::submit(shared_event done) {
  next_.done = std::move(done);
  void *list = next_.list.get();
  if (!next_.is_closed) driver.zeCommandListClose(list);
  next_.is_closed = true;
  driver.zeCommandQueueExecuteCommandLists(handle_, 1, &list, nullptr);
  submitted_.push_back(std::exchange(next_, {}));
}

} // namespace falx::level_zero
