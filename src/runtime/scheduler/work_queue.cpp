#include "runtime/scheduler/work_queue.hpp"

namespace falx::runtime {

command_ptr work_queue::submit(submission &&next) {
  const bool on_host = std::holds_alternative<host_action>(next.work);
  const bool in_order = options().in_order;
  // The program's own work in a shared stream counts on all that was submitted before it being there.
  if (auto *copy = std::get_if<copy_action>(&next.work); copy && is_shared()) copy->is_pageable = false;
  auto made = std::make_shared<command>(on_host ? command::kind::host : command::kind::device,
                                        shared_from_this(), std::move(next.work));
  made->add_observer();
  if (active_inspector) active_inspector->submit(*made, *this, next);
  if (options().profiling || next.is_timed) made->enable_timing();
  if (next.traced_as != trace::record::none) made->describe(next.traced_as, next.name, next.detail);
  for (const command_ptr &earlier : next.dependencies) made->depend_on(earlier);

  if (on_host && is_shared() && in_order) made->depend_on(mark_shared_timeline());

  std::vector<command_ptr> transfers;
  const bool is_barrier = next.barrier != barrier_kind::none;
  if (is_barrier) has_barriers_ = true;
  const bool gathers = next.barrier == barrier_kind::after_all && !in_order;
  const uint64_t covered = gathers ? depend_on_all_after(behind_last_, *made) : 0;
  if (in_order || has_barriers_) {
    // One lock over both keeps the queue's order and the buffers' order from contradicting each other.
    const std::scoped_lock lock(order_mutex_);
    transfers = buffer_storage::schedule(next.buffers, made);
    made->depend_on(last_);
    if (in_order || is_barrier) last_ = made;
    if (gathers) behind_last_ = covered;
  } else {
    transfers = buffer_storage::schedule(next.buffers, made);
  }
  for (const command_ptr &transfer : transfers) transfer->release();
  made->release();
  if (submitted_.fetch_add(1, std::memory_order_relaxed) % backlog_limit::period == backlog_limit::period - 1)
    limit_backlog();
  return made;
}

std::vector<std::exception_ptr> work_queue::close() {
  {
    const std::scoped_lock lock(order_mutex_);
    last_.reset();
  }
  return stream_queue::close();
}

command_ptr submit_alone(device &target, submission &&only) {
  return std::make_shared<work_queue>(target, queue_options{})->submit(std::move(only));
}

} // namespace falx::runtime
