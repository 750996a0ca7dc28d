#include "runtime/check/command_order.hpp"

namespace falx::check {
namespace {

// Of a queue or a buffer.
struct users {
  static users &of(const runtime::inspected &used) {
    if (!used.inspection) used.inspection = std::make_shared<users>();
    return *static_cast<users *>(used.inspection.get());
  }

  vector_clock all;
  vector_clock followed; // by every later one: a queue's barriers, or a buffer's writers
};

} // namespace

void command_order::add(checked_command &next, const runtime::stream_queue &queue,
                        const runtime::submission &given) {
  using runtime::barrier_kind;
  users &in_queue = users::of(queue);
  next.queue = &queue;
  next.may_free_target =
      given.keeps_memory || std::ranges::any_of(given.buffers, &runtime::buffer_use::writes);
  next.clock = host_;
  next.clock.join(queue.options().in_order || given.barrier == barrier_kind::after_all ? in_queue.all
                                                                                       : in_queue.followed);
  for (const runtime::command_ptr &earlier : given.dependencies)
    if (const auto known = earlier ? checked_command::of(*earlier) : nullptr) next.clock.join(known->clock);
  for (const runtime::buffer_use &use : given.buffers)
    next.clock.join(use.writes ? users::of(*use.storage).all : users::of(*use.storage).followed);

  while (next.lane < vector_clock::lanes && next.clock.counts[next.lane] < latest_.counts[next.lane])
    ++next.lane;
  if (next.lane == vector_clock::lanes) next.lane = next_shared_lane_++ % vector_clock::lanes;
  // In a lane that it must share, it follows the last command, and so all that this one follows.
  next.clock.join(lane_ends_[next.lane]);
  next.clock.counts[next.lane] = ++latest_.counts[next.lane];
  lane_ends_[next.lane] = next.clock;

  const auto enter = [&](users &list, bool is_followed) {
    list.all.join(next.clock);
    if (is_followed) list.followed.join(next.clock);
  };
  enter(in_queue, given.barrier != barrier_kind::none);
  for (const runtime::buffer_use &use : given.buffers) enter(users::of(*use.storage), use.writes);
}

bool command_order::saw(const vector_clock &reached) {
  const vector_clock before = host_;
  host_.join(reached);
  return host_.counts != before.counts;
}

bool command_order::saw_idle(const runtime::stream_queue &queue) { return saw(users::of(queue).all); }

bool command_order::saw_written(const runtime::buffer_storage &buffer, bool and_read) {
  return saw(and_read ? users::of(buffer).all : users::of(buffer).followed);
}

} // namespace falx::check
