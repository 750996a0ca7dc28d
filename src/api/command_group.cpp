#include "api/command_group.hpp"

#include "api/device_info.hpp"

#include <utility>

namespace falx::api {

using sycl::detail::task_kind;

void command_group::depend_on(raw_handle event) {
  const auto &earlier = state_of<event_state>(event);
  if (earlier.node)
    node().events.push_back(earlier.node);
  else if (earlier.command)
    next_.dependencies.push_back(earlier.command);
  else
    return;
  waits_for_.emplace_back(share<event_state>(event));
}

void command_group::require(accessor_state *accessor) {
  if (accessor && accessor->hold)
    fail(error_kind::invalid, "a command cannot use a host accessor. Make an accessor with the handler.");
  if (!accessor || !accessor->use.storage ||
      std::ranges::count(work_.accessors, accessor, &accessor_ref::get) > 0)
    return;
  if (!accessor->for_host && accessor->use.whole.begin % sub_buffer_alignment != 0)
    fail(error_kind::invalid, "the sub-buffer starts ", accessor->use.whole.begin,
         " bytes into its parent, which is not a multiple of ", sub_buffer_alignment,
         " (info::device::mem_base_addr_align). Use a ranged accessor.");
  constexpr size_t usual_count = 4;
  if (work_.accessors.empty()) work_.accessors.reserve(usual_count);
  work_.accessors.emplace_back(*accessor);
}

runtime::memory_operand command_group::operand_for(accessor_state *accessor, bool written) {
  if (!accessor || !accessor->use.storage || accessor->for_host)
    fail(error_kind::invalid, "a copy or fill needs an accessor to a buffer, with target::device.");
  if (written && !accessor->use.writes)
    fail(error_kind::invalid, "the destination of a copy or fill is a read-only accessor.");
  require(accessor);
  return {.buffer = accessor->use.storage.get(), .runs = runs_of(accessor->part, accessor->use.data.begin)};
}

void command_group::claim_action(node_type type) {
  if (std::exchange(has_action_, true))
    fail(error_kind::invalid, "a command group has one kernel, copy or host task, and this one has a second. "
                              "Submit each by itself.");
  work_.type = type;
}

void command_group::record(node_type type, runtime::recording &&work) {
  claim_action(type);
  work_.recorded = std::move(work);
}

void command_group::set_native_kernel(std::shared_ptr<kernel_state> kernel,
                                      const sycl::detail::kernel_call &space) {
  if (kernel->code)
    fail(error_kind::invalid, kernel->code->label(),
         " is the program's own, so it cannot be launched through a kernel object. Pass its lambda, after "
         "handler::use_kernel_bundle.");
  claim_action(node_type::kernel);
  work_.native_kernel = std::make_shared<native_launch>(std::move(kernel), space);
  work_.data_on_host = !has_native_pointers(target());
}

void command_group::set_task(task_kind kind, program_function task) {
  claim_action(kind == task_kind::host || kind == task_kind::interop ? node_type::host_task
                                                                     : node_type::native_command);
  work_.data_on_host = kind == task_kind::host || !has_native_pointers(target());
  work_.task_kind = kind;
  if (kind == task_kind::host)
    work_.recorded = runtime::host_action{[task = std::move(task)] { task(nullptr); }, true, true};
  else
    work_.task = std::move(task);
}

void command_group::set_barrier(runtime::barrier_kind kind) {
  claim_action(node_type::ext_oneapi_barrier);
  next_.barrier = kind;
}

void command_group::set_profiling_tag() {
  set_barrier(runtime::barrier_kind::after_all);
  next_.is_timed = true;
}

void command_group::set_graph(std::shared_ptr<executable_state> graph) {
  graph->check_queue(queue_);
  claim_action(node_type::subgraph);
  executable_ = std::move(graph);
}

void command_group::set_marker(std::function<void(const runtime::command_ptr &)> submitted) {
  claim_action(node_type::async_free);
  submitted_ = std::move(submitted);
}

void command_group::set_host_update() {
  claim_action(node_type::memcpy);
  work_.data_on_host = true;
}

void command_group::complete(bool finds_buffers) {
  if (work_.native_kernel)
    work_.native_kernel->arguments = std::move(native_arguments_);
  else if (!native_arguments_.empty())
    fail(error_kind::kernel_argument, "only a native kernel has an argument ",
         native_arguments_.begin()->first,
         " to set: a lambda or function object gets its values by capturing them.");
  if (auto *launch = std::get_if<runtime::kernel_launch>(&work_.recorded)) {
    kernel_.complete(*launch, work_.streams);
    if (finds_buffers) add_buffers(*launch, work_.accessors);
  }
}

std::shared_ptr<event_state> command_group::submit() try {
  auto result = std::make_shared<event_state>();
  result->queue = share<queue_state>(queue_handle_);
  result->waits_for = std::move(waits_for_);
  if (const std::shared_ptr<graph_state> recording = graph()) {
    result->node = add_to(*recording);
    return result;
  }
  complete(true);
  result->is_instant = next_.is_timed;
  result->is_profiled = queue_.work->options().profiling || result->is_instant;
  result->is_unprofiled_graph = executable_ && !executable_->is_profiled();
  // Accessors beside a graph are requirements of its start.
  if (executable_ && !work_.accessors.empty()) {
    const runtime::command_ptr start =
        submit_command(std::move(work_), queue_.work, std::exchange(next_, {})).last;
    start->remove_observer();
    next_.dependencies = {start};
  }
  auto [last, first, timed] = executable_ ? executable_->submit(queue_.work, std::move(next_))
                                          : submit_command(std::move(work_), queue_.work, std::move(next_));
  result->command = std::move(last);
  result->first = std::move(first);
  result->timed = std::move(timed);
  if (submitted_) submitted_(result->command);
  return result;
} catch (const error &problem) {
  const bool device_failed =
      problem.kind() == error_kind::runtime || problem.kind() == error_kind::memory_allocation;
  if (!has_secondary_ || !device_failed) throw;
  return nullptr;
}

} // namespace falx::api
