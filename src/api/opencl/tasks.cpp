#include "api/opencl/tasks.hpp"

#include "api/bundle_state.hpp"
#include "api/opencl/images.hpp"
#include "runtime/memory/usm.hpp"
#include "runtime/scheduler/timeline.hpp"

namespace falx::api::cl {
namespace {

struct native_launch {
  void set(cl_kernel kernel, cl_uint index, const plain_argument &value, task_memory &) const {
    const void *pointer = nullptr;
    if (value.is_pointer) std::memcpy(&pointer, value.bytes.data(), sizeof pointer);
    if (pointer && runtime::find_usm(pointer))
      executor_of(queue->target()).set_pointer(kernel, index, pointer);
    else
      driver.clSetKernelArg(kernel, index, value.bytes.size(), value.bytes.data());
  }

  void set(cl_kernel kernel, cl_uint index, const sycl::detail::accessor_handle &value,
           task_memory &memory) const {
    const accessor_state *accessor = state_of(value);
    if (accessor && !accessor->use.storage)
      return driver.clSetKernelArg(kernel, index, bounds_of(accessor->part).bytes, nullptr);
    void *object = accessor ? memory.find(*queue, *accessor) : nullptr;
    driver.clSetKernelArg(kernel, index, sizeof(cl_mem), &object);
  }

  void operator()() const {
    if (std::ranges::count(space.global_size, 0) > 0) return;
    auto *kernel = static_cast<cl_kernel>(state_of(object).made_from.get());
    task_memory memory;
    cl_event done = nullptr;
    {
      // A cl_kernel holds the arguments of its next launch, and several sycl::kernel objects may share it.
      static auto &launching = *new std::mutex;
      const std::scoped_lock lock(launching);
      for (const auto &argument : arguments)
        std::visit([&](const auto &value) { set(kernel, argument.first, value, memory); }, argument.second);
      driver.clEnqueueNDRangeKernel(
          shared_queue_of(*queue), kernel, space.dimensions, space.global_offset, space.global_size,
          space.kind == launch_kind::range ? nullptr : space.group_size, 0, nullptr, &done);
    }
    const owned<cl_event> launched(done);
    driver.clWaitForEvents(1, &done);
    memory.finish(*queue);
  }

  sycl::kernel object;
  sycl::detail::kernel_call space;
  argument_list arguments;
  std::shared_ptr<runtime::work_queue> queue;
};

} // namespace

void *native_device(const runtime::device &target) { return device_of(target); }
void *native_context(const runtime::device &target) { return executor_of(target).native_context(); }

cl_command_queue shared_queue_of(runtime::work_queue &queue) {
  device_of(queue.target());
  return static_cast<cl_command_queue>(queue.share_timeline().native());
}

void *task_memory::find(runtime::work_queue &queue, const accessor_state &accessor) {
  cl_context owner = executor_of(queue.target()).native_context();
  if (accessor.use.whole.empty()) return nullptr;
  std::byte *start = accessor.use.storage->address(nullptr) + accessor.use.whole.begin;
  object &known = objects_[{start, accessor.use.whole.size()}];
  known.written |= accessor.use.writes;
  if (accessor.image) known.image = *accessor.image;
  if (!known.memory && known.image) known.memory = copy_to_image(owner, *known.image, start);
  if (!known.memory)
    known.memory = owned<cl_mem>(driver.clCreateBuffer.make(owner, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR,
                                                            accessor.use.whole.size(), start));
  return known.memory.get();
}

void task_memory::finish(runtime::work_queue &queue) {
  for (const auto &[place, each] : std::exchange(objects_, {}))
    if (each.written && each.image)
      copy_from_image(shared_queue_of(queue), static_cast<cl_mem>(each.memory.get()), *each.image,
                      place.first);
    else if (each.written) // reading into its own host memory is how a driver is told to update that
      driver.clEnqueueReadBuffer(shared_queue_of(queue), static_cast<cl_mem>(each.memory.get()), CL_TRUE, 0,
                                 place.second, place.first, 0, nullptr, nullptr);
}

std::function<void()> make_launch(const sycl::kernel &object, const sycl::detail::kernel_call &space,
                                  argument_list arguments, std::shared_ptr<runtime::work_queue> queue) {
  if (context_of(object.get_context()) != executor_of(queue->target()).native_context())
    fail(error_kind::invalid, "the kernel has another context than the queue.");
  const auto count = static_cast<int>(object.get_info<sycl::info::kernel::num_args>());
  for (const auto &[index, value] : arguments)
    if (index < 0 || index >= count)
      fail(error_kind::kernel_argument, "the OpenCL kernel has ", count, " arguments, so none has the index ",
           index, ".");
  for (int d = 0; d < space.dimensions && space.kind == launch_kind::nd_range; ++d)
    if (space.global_size[d] > 0 &&
        (space.group_size[d] == 0 || space.global_size[d] % space.group_size[d] != 0))
      fail(error_kind::nd_range, "the OpenCL kernel's work-group size ", space.group_size[d],
           " does not divide the global range ", space.global_size[d], " in dimension ",
           space.dimensions - 1 - d, ".");
  return native_launch{object, space, std::move(arguments), std::move(queue)};
}

} // namespace falx::api::cl
