// What a handler gathers, and how it becomes a command.
#pragma once

#include "api/buffer_state.hpp"
#include "api/kernel_command.hpp"
#include "api/opencl/tasks.hpp"

#include <sycl/handler.hpp>

namespace falx::api {

class stream_printer;

class command_group {
public:
  command_group(queue_state &queue, const queue_state *secondary)
      : queue_(queue), kernel_(queue, secondary) {}

  runtime::device &target() const { return queue_.work->target(); }
  const runtime::work_queue &queue() const { return *queue_.work; }

  void depend_on(const sycl::event &earlier);
  void require(const sycl::detail::accessor_handle &accessor);
  void add_stream(const sycl::detail::accessor_handle &stream) { streams_.push_back(stream); }
  // Returns the offset in local memory.
  size_t reserve_local(size_t bytes, size_t alignment);

  // A command group has at most one of these actions.
  kernel_command &claim_kernel();
  void set_native_kernel(const sycl::kernel &object, const sycl::detail::kernel_call &space);
  void set_host_task(std::function<void()> task);
  void set_interop_task(std::function<void(sycl::interop_handle)> task);
  // `name` and `bytes` are for the trace.
  void set_operation(std::unique_ptr<runtime::operation> work, const char *name, size_t bytes);
  void set_host_update();
  void set_barrier(runtime::barrier_kind kind);

  // For its bundle and constants, which may come before or without a kernel.
  kernel_command &kernel() { return kernel_; }

  cl::argument_list &native_arguments() { return native_arguments_; }

  // Requires the accessor, and returns the start of its buffer on the queue's device.
  std::byte *device_memory_of(const sycl::detail::accessor_handle &accessor);
  void keep_until_complete(std::shared_ptr<const void> owner) { owner_ = std::move(owner); }

  void submit(event_state &result);

private:
  void claim_action();
  bool is_required(const accessor_state *accessor) const;
  void patch_accessors(runtime::kernel_launch &launch) const;
  void prepare_kernel(bool prints);
  void describe(trace::record::kind what, std::string name, std::string detail);

  void add_printers();
  void submit_printing(event_state &result, std::vector<runtime::buffer_use> buffers);

  queue_state &queue_;
  runtime::submission work_;
  std::vector<std::weak_ptr<void>> waits_for_;
  std::vector<sycl::detail::accessor_handle> accessors_;
  std::vector<sycl::detail::accessor_handle> streams_;
  std::vector<std::shared_ptr<stream_printer>> printers_;
  kernel_command kernel_;
  std::optional<std::pair<sycl::kernel, sycl::detail::kernel_call>> native_kernel_;
  cl::argument_list native_arguments_;
  std::function<void(sycl::interop_handle)> interop_task_;
  std::shared_ptr<const void> owner_;
  size_t local_bytes_ = 0;
  std::vector<runtime::accessor_extent> local_extents_; // only under the checker
  bool has_action_ = false;
  bool data_on_host_ = false;
};

inline command_group &state_of(const sycl::handler &handler) {
  return *static_cast<command_group *>(internals::state(handler));
}

} // namespace falx::api
