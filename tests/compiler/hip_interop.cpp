// RUN: falx++ -fsyntax-only %s
// What libraries for AMD's GPUs write, with the types of <hip/hip_runtime_api.h>.
#include <sycl/sycl.hpp>

#if !SYCL_EXT_ONEAPI_BACKEND_HIP || !SYCL_BACKEND_HIP
#error "programs would leave their HIP code out"
#endif

using hipDevice_t = int;
using hipDeviceptr_t = void *;
using hipEvent_t = ihipEvent_t *;
using hipStream_t = ihipStream_t *;

void call_library(hipDevice_t, hipStream_t, hipDeviceptr_t);

hipEvent_t enqueue(sycl::queue &queue, sycl::buffer<float> &values) {
  constexpr auto hip = sycl::backend::ext_oneapi_hip;
  return sycl::get_native<hip>(queue.submit([&](sycl::handler &group) {
    group.ext_codeplay_enqueue_native_command(
        [all = sycl::accessor(values, group)](sycl::interop_handle handle) {
          call_library(handle.get_native_device<hip>(), handle.get_native_queue<hip>(),
                       handle.get_native_mem<sycl::backend::ext_oneapi_hip>(all));
        });
  }));
}
