#include "api/command_group.hpp"

#include "api/buffer_mutex.hpp"
#include "api/device_info.hpp"
#include "device/trace.hpp"
#include "runtime/scheduler/background_commands.hpp"

#include <utility>

namespace falx::api {

using sycl::detail::task_kind;

void command_group::depend_on(raw_handle event) {
  const runtime::command_ptr &earlier = state_of<event_state>(event).command;
  if (!earlier) return;
  next_.dependencies.push_back(earlier);
  waits_for_.emplace_back(share<event_state>(event));
}

void command_group::require(accessor_state *accessor) {
  if (accessor && accessor->hold)
    fail(error_kind::invalid, "a command cannot use a host accessor. Make an accessor with the handler.");
  if (!accessor || !accessor->use.storage || std::ranges::count(accessors_, accessor, &accessor_ref::get) > 0)
    return;
  if (!accessor->for_host && accessor->use.whole.begin % sub_buffer_alignment != 0)
    fail(error_kind::invalid, "the sub-buffer starts ", accessor->use.whole.begin,
         " bytes into its parent, which is not a multiple of ", sub_buffer_alignment,
         " (info::device::mem_base_addr_align). Use a ranged accessor.");
  constexpr size_t usual_count = 4;
  if (accessors_.empty()) accessors_.reserve(usual_count);
  accessors_.emplace_back(*accessor);
}

runtime::memory_operand command_group::operand_for(accessor_state *accessor, bool written) {
  if (!accessor || !accessor->use.storage || accessor->for_host)
    fail(error_kind::invalid, "a copy or fill needs an accessor to a buffer, with target::device.");
  if (written && !accessor->use.writes)
    fail(error_kind::invalid, "the destination of a copy or fill is a read-only accessor.");
  require(accessor);
  return {.buffer = accessor->use.storage.get(), .runs = runs_of(accessor->part, accessor->use.data.begin)};
}

void command_group::claim_action() {
  if (std::exchange(has_action_, true))
    fail(error_kind::invalid, "a command group has one kernel, copy or host task, and this one has a second. "
                              "Submit each by itself.");
}

void command_group::record(runtime::recording &&work) {
  claim_action();
  recorded_ = std::move(work);
}

void command_group::set_native_kernel(std::shared_ptr<kernel_state> kernel,
                                      const sycl::detail::kernel_call &space) {
  if (kernel->code)
    fail(error_kind::invalid, kernel->code->label(),
         " is the program's own, so it cannot be launched through a kernel object. Pass its lambda, after "
         "handler::use_kernel_bundle.");
  claim_action();
  native_launch_ = std::make_unique<native_launch>(std::move(kernel), space);
  data_on_host_ = true;
}

void command_group::set_task(task_kind kind, program_function task) {
  claim_action();
  data_on_host_ = kind == task_kind::host || !has_native_pointers(target());
  task_kind_ = kind;
  if (kind == task_kind::host)
    recorded_ = runtime::host_action{[task = std::move(task)] { task(nullptr); }, true};
  else
    task_ = std::move(task);
}

void command_group::set_barrier(runtime::barrier_kind kind) {
  claim_action();
  next_.barrier = kind;
}

void command_group::set_profiling_tag() {
  set_barrier(runtime::barrier_kind::after_all);
  next_.is_timed = true;
}

void command_group::set_marker(std::function<void(const runtime::command_ptr &)> submitted) {
  claim_action();
  submitted_ = std::move(submitted);
}

void command_group::set_host_update() {
  claim_action();
  data_on_host_ = true;
}

void command_group::record_native_work() {
  if (native_launch_) {
    native_launch_->arguments = std::move(native_arguments_);
    recorded_ = make_native_launch(std::move(*native_launch_), queue_.work);
  } else if (!native_arguments_.empty()) {
    fail(error_kind::kernel_argument, "only a native kernel has an argument ",
         native_arguments_.begin()->first,
         " to set: a lambda or function object gets its values by capturing them.");
  } else if (task_) {
    recorded_ = task_kind_ == task_kind::native_command
                    ? make_native_command(task_, queue_.work, accessors_)
                    : make_interop_task(std::move(task_), queue_.work, accessors_);
  }
}

// The text is out before the command counts as complete, also for the destructors of its buffers.
void command_group::submit_printing(event_state &result, printer_list printers,
                                    std::vector<runtime::buffer_use> buffers) {
  for (runtime::buffer_use &use : buffers) use.keep_only_order();
  result.timed = result.command;
  const auto print = [printers = std::move(printers)] {
    for (const std::shared_ptr<stream_printer> &each : printers) each->after_kernel();
  };
  result.command =
      queue_.work->submit({runtime::host_action{print, true}, {result.timed}, std::move(buffers)});
  result.timed->remove_observer();
  static auto &unprinted = *new runtime::background_commands;
  unprinted.add(result.command, {result.timed});
}

void command_group::submit_into(event_state &result) {
  record_native_work();
  printer_list printers;
  if (auto *launch = std::get_if<runtime::kernel_launch>(&recorded_))
    printers = kernel_.complete(*launch, accessors_);
  if (trace::on(trace::records)) runtime::describe(recorded_, next_);
  next_.work = runtime::bind_addresses(std::move(recorded_), *queue_.work);

  std::vector<guarded_use> guarded_uses;
  next_.buffers.reserve(accessors_.size());
  for (const accessor_ref &accessor : accessors_) {
    runtime::buffer_use &use = next_.buffers.emplace_back(accessor->use);
    use.place = data_on_host_ || accessor->for_host ? nullptr : &target();
    // A command with nothing to run leaves the contents as they were.
    if (runtime::is_empty(next_.work)) use.discards = false;
    if (accessor->buffer_properties.has(property_key::use_mutex))
      guarded_uses.push_back({program_mutex(accessor->buffer_properties.mutex()), accessor->use});
  }
  std::vector<runtime::buffer_use> buffers =
      printers.empty() ? std::vector<runtime::buffer_use>() : next_.buffers;
  result.command = guarded_uses.empty() ? queue_.work->submit(std::move(next_))
                                        : submit_under_mutexes(*queue_.work, std::move(next_), guarded_uses);
  if (!printers.empty()) submit_printing(result, std::move(printers), std::move(buffers));
  if (kept_) runtime::make_cleanup({&result.command, 1}, std::move(kept_))->release();
  if (submitted_) submitted_(result.command);
}

std::shared_ptr<event_state> command_group::submit() try {
  auto result = std::make_shared<event_state>();
  result->is_instant = next_.is_timed;
  submit_into(*result);
  result->queue = share<queue_state>(queue_handle_);
  result->waits_for = std::move(waits_for_);
  result->is_profiled = queue_.work->options().profiling || result->is_instant;
  return result;
} catch (const error &problem) {
  const bool device_failed =
      problem.kind() == error_kind::runtime || problem.kind() == error_kind::memory_allocation;
  if (!has_secondary_ || !device_failed) throw;
  return nullptr;
}

} // namespace falx::api
