// What a handler gathers, and how it becomes a command.
#pragma once

#include "api/buffer_state.hpp"
#include "runtime/programs/launch.hpp"

#include <sycl/handler.hpp>

namespace falx::api {

class command_group {
public:
  explicit command_group(runtime::work_queue &queue) : queue_(queue) {}

  void depend_on(const sycl::event &earlier);
  void require(const sycl::detail::accessor_handle &accessor);
  // Returns the offset in local memory.
  size_t reserve_local(size_t bytes, size_t alignment);

  // A command group has at most one of these actions.
  void set_kernel(const sycl::detail::kernel_call &call);
  void set_host_task(std::function<void()> task);
  void set_operation(std::unique_ptr<runtime::operation> work);
  void set_host_update();

  // Requires the accessor, and returns the start of its buffer on the queue's device.
  std::byte *device_memory_of(const sycl::detail::accessor_handle &accessor);
  void keep_until_complete(std::shared_ptr<const void> owner) { owner_ = std::move(owner); }

  void submit(event_state &result);

private:
  void claim_action();
  bool is_required(const accessor_state *accessor) const;
  void patch_accessors(runtime::kernel_launch &launch) const;

  runtime::work_queue &queue_;
  runtime::submission work_;
  std::vector<std::weak_ptr<void>> waits_for_;
  std::vector<sycl::detail::accessor_handle> accessors_;
  std::optional<runtime::kernel_launch> kernel_;
  std::shared_ptr<const void> owner_;
  size_t local_bytes_ = 0;
  bool has_action_ = false;
  bool data_on_host_ = false;
};

inline command_group &state_of(const sycl::handler &handler) {
  return *static_cast<command_group *>(internals::state(handler));
}

} // namespace falx::api
