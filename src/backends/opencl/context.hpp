// An OpenCL context with its memory, which is Intel's USM or else fine-grained SVM.
#pragma once

#include "backends/opencl/abilities.hpp"
#include "backends/opencl/driver.hpp"
#include "device/executor.hpp"

#include <atomic>
#include <map>
#include <mutex>

// clang-format off
#define FALX_USM_FUNCTIONS(X) \
  X(clDeviceMemAllocINTEL) X(clEnqueueMemFillINTEL) X(clEnqueueMemcpyINTEL) X(clHostMemAllocINTEL) \
  X(clMemFreeINTEL) X(clSetKernelArgMemPointerINTEL) X(clSharedMemAllocINTEL)
// clang-format on

namespace falx::opencl {

// The usable devices of a platform share one. It lives until the process ends.
class context {
public:
  explicit context(cl_platform_id platform) : platform_(platform) {}
  // For a context of the program's own, with devices of the model's. It is retained once it is opened.
  context(cl_context native, const context &model)
      : platform_(model.platform_), usm_(model.usm_), svm_atomics_(model.svm_atomics_),
        reaches_all_svm_(model.reaches_all_svm_), lifts_allocation_limit_(model.lifts_allocation_limit_),
        handle_(native) {}

  // During discovery.
  void add(cl_device_id device, const abilities &able);

  // The first call opens it.
  cl_context handle();
  bool is(cl_context native) const { return handle_ == native; }
  // Throws unless `native`, which is the context of such an `object`, is this one.
  void check_same(cl_context native, const char *object);
  owned<cl_command_queue> open_queue(cl_device_id device, stream_priority priority);
  // `finish` waits for the work in a queue.
  void add_user(std::function<void()> finish);

  // Null when memory runs out.
  void *allocate(memory_kind kind, size_t bytes, cl_device_id device);
  // Waits for the work in all queues.
  void release(void *memory);
  // Lets the kernel follow any pointer into this memory. `granted` is the kernel's own note, at first zero.
  void grant_access(cl_kernel kernel, uint64_t &granted);
  void set_pointer(cl_kernel kernel, cl_uint index, const void *pointer);

  owned<cl_event> copy(cl_command_queue queue, void *to, const void *from, size_t bytes);
  // The size of the pattern is a power of two up to `widest_pattern`, and `to` is aligned to it.
  owned<cl_event> fill(cl_command_queue queue, void *to, std::span<const std::byte> pattern, size_t bytes);
  static constexpr size_t widest_pattern = 128;

private:
  void *allocate_in_driver(memory_kind kind, size_t bytes, cl_device_id device);

  cl_platform_id platform_;
  std::vector<cl_device_id> devices_;
  bool usm_ = true;
  bool svm_atomics_ = true;
  bool reaches_all_svm_ = true;
  bool lifts_allocation_limit_ = true;

  std::once_flag opened_;
  std::atomic<cl_context> handle_{nullptr};
  FALX_USM_FUNCTIONS(FALX_OPENCL_MEMBER)

  std::mutex mutex_;
  std::vector<std::function<void()>> users_;
  std::map<void *, void *> blocks_; // what the driver returned, by the aligned address
  uint64_t changes_ = 1;            // to `blocks_`
  std::vector<void *> stuck_; // the driver failed as they were released, so the next release tries again
};

} // namespace falx::opencl
