// What a handler records, and how it becomes a command.
#pragma once

#include "api/event.hpp"
#include "api/kernel_command.hpp"
#include "api/natives/tasks.hpp"

namespace falx::api {

class command_group {
public:
  // It borrows both queues. There need be no secondary one.
  command_group(raw_handle queue, raw_handle secondary)
      : queue_handle_(queue), queue_(state_of<queue_state>(queue)),
        has_secondary_(secondary.state != nullptr),
        kernel_(queue_, static_cast<const queue_state *>(secondary.state)) {}

  runtime::device &target() const { return queue_.work->target(); }
  const runtime::work_queue &queue() const { return *queue_.work; }

  const context_ptr &context() const { return queue_.owner; }
  std::span<const runtime::command_ptr> dependencies() const { return next_.dependencies; }

  void depend_on(raw_handle event);
  void require(accessor_state *accessor);
  // Requires the accessor, which is to be the source or the destination of a copy or fill.
  runtime::memory_operand operand_for(accessor_state *accessor, bool written);
  void keep_until_complete(std::shared_ptr<const void> object) { kept_ = std::move(object); }

  // These may come before a kernel, or without one.
  kernel_command &kernel() { return kernel_; }
  native_argument_list &native_arguments() { return native_arguments_; }

  // A command group has at most one of these.
  void record(runtime::recording &&work);
  void set_native_kernel(std::shared_ptr<kernel_state> kernel, const sycl::detail::kernel_call &space);
  void set_task(sycl::detail::task_kind kind, program_function task);
  void set_parallel_work(program_function work, size_t units) {
    record(make_parallel_work(std::move(work), units, queue_.work));
  }
  void set_host_update();
  void set_barrier(runtime::barrier_kind kind);
  void set_profiling_tag();
  // The command does nothing, and is given to the function.
  void set_marker(std::function<void(const runtime::command_ptr &)> submitted);

  // Null if the device has failed, and the secondary queue is to be tried.
  std::shared_ptr<event_state> submit();

private:
  void claim_action();
  // Those that use native objects need the final accessors and arguments.
  void record_native_work();
  void submit_into(event_state &result);
  void submit_printing(event_state &result, printer_list printers, std::vector<runtime::buffer_use> buffers);

  raw_handle queue_handle_;
  queue_state &queue_;
  bool has_secondary_;
  kernel_command kernel_;

  runtime::recording recorded_;
  bool has_action_ = false;
  bool data_on_host_ = false;
  runtime::submission next_;
  std::vector<std::weak_ptr<event_state>> waits_for_;
  std::vector<accessor_ref> accessors_;
  std::shared_ptr<const void> kept_;
  std::function<void(const runtime::command_ptr &)> submitted_;

  program_function task_; // one that gets an interop_handle
  sycl::detail::task_kind task_kind_ = sycl::detail::task_kind::host;
  std::unique_ptr<native_launch> native_launch_;
  native_argument_list native_arguments_;
};

inline command_group &group_in(void *group) { return *static_cast<command_group *>(group); }

} // namespace falx::api
