// Commands that use OpenCL's own objects: launches of its kernels, and host tasks with an interop_handle.
// Both run on the host, where each buffer gets a cl_mem over its memory.
#pragma once

#include "api/buffer_state.hpp"

#include <sycl/kernel.hpp>

#include <map>
#include <variant>

struct _cl_command_queue;

namespace falx::api::cl {

std::vector<std::string> extensions_of(const runtime::device &target);

// These retain nothing.
void *native_device(const runtime::device &target);
void *native_context(const runtime::device &target);
_cl_command_queue *shared_queue_of(runtime::work_queue &queue);

class task_memory {
public:
  // The cl_mem of the accessor's whole buffer, sub-buffer or image.
  void *find(runtime::work_queue &queue, const accessor_state &accessor);
  // Once the task's work is in the queue: brings what it wrote to the host.
  void finish(runtime::work_queue &queue);

private:
  struct object {
    std::shared_ptr<void> memory;
    bool written = false;
    std::optional<image_shape> image;
  };

  std::map<std::pair<std::byte *, size_t>, object> objects_;
};

struct plain_argument {
  std::vector<std::byte> bytes;
  bool is_pointer;
};

using argument_list = std::map<int, std::variant<plain_argument, sycl::detail::accessor_handle>>;

// The host work that runs a kernel that was made from a cl_kernel. Throws if the arguments do not fit it.
std::function<void()> make_launch(const sycl::kernel &object, const sycl::detail::kernel_call &space,
                                  argument_list arguments, std::shared_ptr<runtime::work_queue> queue);

} // namespace falx::api::cl
