// The states of commands, and the streams and order that they get.
#include "runtime/commands/recording.hpp"
#include "unit/mock_device.hpp"

#include <gmock/gmock.h>

#include <latch>

namespace {

using namespace falx::runtime;
using testing::ElementsAre;
using testing::IsEmpty;
using state = command::state;

// Its size tells it apart in the log.
action prefetch(size_t bytes) { return hint_action{nullptr, bytes}; }

class scheduler : public testing::Test {
protected:
  mock::gpu gpu;
  std::shared_ptr<work_queue> queue = gpu.make_queue();
};

TEST_F(scheduler, a_device_command_is_issued_at_once_and_complete_after_a_wait) {
  const command_ptr only = queue->submit({prefetch(1)});
  EXPECT_EQ(only->current_state(), state::issued);
  EXPECT_EQ(only->position(), 1U);
  EXPECT_FALSE(only->known_complete());
  only->wait();
  EXPECT_TRUE(only->known_complete());
  EXPECT_THAT(gpu.calls(), ElementsAre("0: prefetch 1"));
}

TEST_F(scheduler, independent_commands_spread_and_a_dependent_one_follows_in_a_stream) {
  const command_ptr first = queue->submit({prefetch(1)});
  const command_ptr second = queue->submit({prefetch(2)});
  queue->submit({prefetch(3), {second}});
  queue->submit({prefetch(4), {first, second}});
  EXPECT_THAT(gpu.calls(), ElementsAre("0: prefetch 1", "1: prefetch 2", "1: prefetch 3", "0: wait for 1",
                                       "0: prefetch 4"));
}

TEST_F(scheduler, an_in_order_queue_keeps_its_order_behind_a_blocked_command) {
  const auto in_order = gpu.make_queue({.in_order = true});
  const command_ptr gate = mock::make_held();
  const command_ptr first = in_order->submit({prefetch(1), {gate}});
  const command_ptr second = in_order->submit({prefetch(2)});
  EXPECT_EQ(first->current_state(), state::blocked);
  EXPECT_THAT(second->dependencies(), ElementsAre(first));
  EXPECT_EQ(second->spell(), "a prefetch of 2 bytes");
  EXPECT_THAT(gpu.calls(), IsEmpty());

  gate->complete();
  EXPECT_EQ(second->current_state(), state::issued);
  EXPECT_THAT(gpu.calls(), ElementsAre("0: prefetch 1", "0: prefetch 2"));
  in_order->close();
}

TEST_F(scheduler, a_host_command_passes_through_each_state) {
  std::latch started(1), may_end(1);
  const command_ptr gate = mock::make_held();
  const command_ptr task = queue->submit({host_action{[&] {
                                            started.count_down();
                                            may_end.wait();
                                          }},
                                          {gate}});
  const command_ptr after = queue->submit({prefetch(1), {task}});
  EXPECT_EQ(gate->current_state(), state::building);
  EXPECT_EQ(task->current_state(), state::blocked);
  gate->complete();
  started.wait();
  EXPECT_EQ(task->current_state(), state::running);
  EXPECT_EQ(after->current_state(), state::blocked);
  may_end.count_down();
  task->wait_until_settled();
  EXPECT_EQ(task->current_state(), state::complete);
  EXPECT_EQ(after->current_state(), state::issued);
}

TEST_F(scheduler, another_back_end_waits_for_completion_and_not_in_a_stream) {
  const mock::gpu other(falx::backend_kind::hip);
  const command_ptr first = queue->submit({prefetch(1)});
  other.make_queue()->submit({prefetch(2), {first}})->wait();
  EXPECT_TRUE(first->known_complete());
  EXPECT_THAT(other.calls(), ElementsAre("0: prefetch 2"));
}

TEST_F(scheduler, a_barrier_follows_every_stream_and_holds_up_what_comes_after) {
  const command_ptr gate = mock::make_held();
  queue->submit({prefetch(1)});
  queue->submit({prefetch(2), {gate}});
  const command_ptr barrier = queue->submit({.barrier = barrier_kind::after_all});
  const command_ptr later = queue->submit({prefetch(3)});
  EXPECT_THAT(later->dependencies(), ElementsAre(barrier));
  gate->complete();
  EXPECT_THAT(gpu.calls(), ElementsAre("0: prefetch 1", "1: prefetch 2", "1: wait for 0", "1: prefetch 3"));
  queue->close();
}

TEST_F(scheduler, an_error_goes_to_the_submitter_or_else_to_the_queue) {
  std::byte memory[4];
  const fill_action fill{{memory}, {std::byte{1}}};
  gpu.engine->calls.refuses_fills = true;
  queue->open();
  EXPECT_THROW(queue->submit({fill}), falx::error);
  const command_ptr gate = mock::make_held();
  queue->submit({fill, {gate}});
  EXPECT_THAT(queue->take_errors(), IsEmpty());
  gate->complete();
  EXPECT_EQ(queue->close().size(), 1U);
}

TEST_F(scheduler, a_kept_launch_runs_again_with_its_arguments) {
  static const std::string label = "kernel 'kept'";
  const char functor = 7;
  const falx::argument_layout layout{.size = sizeof(falx::launch_block) + 8, .alignment = 8};
  const action kept = launch_action{{.arguments = {layout, {.functor_size = 1}, &functor}}, &label};
  EXPECT_EQ(name_of_action(kept), label);
  queue->submit({kept, {queue->submit({kept})}});
  EXPECT_THAT(gpu.calls(), ElementsAre("0: launch with 7", "0: launch with 7"));
}

TEST_F(scheduler, a_recording_gets_its_addresses_only_when_it_is_bound) {
  const auto buffer = std::make_shared<buffer_storage>(64, 1, nullptr, true);
  std::byte packed[12];
  const recording rows = recorded_copy{{.buffer = buffer.get(), .runs = {{0, 6}, {32, 6}}},
                                       {.pointer = packed, .runs = {{0, 4}, {4, 8}}}};
  EXPECT_EQ(gpu.engine->allocations, 0);
  const mock::gpu other;
  for (const mock::gpu *place : {&std::as_const(gpu), &other}) {
    const action bound = bind_addresses(recording(rows), *place->make_queue());
    const std::byte *start = buffer->address(&place->target);
    using part = copy_action::part;
    EXPECT_THAT(
        std::get<copy_action>(bound).parts,
        ElementsAre(part{packed, start, 4}, part{packed + 4, start + 4, 2}, part{packed + 6, start + 32, 6}));
    EXPECT_EQ(name_of_action(bound), "a copy of 12 bytes");
  }
}

} // namespace
