// The constructor of a library that is being opened can run kernels, though it holds the loader's lock.
//
// RUN: falx++ -O0 -shared -fPIC %s -o %t.so
// RUN: clang++ -O0 %S/inputs/reopener.cpp -o %t
// RUN: ONEAPI_DEVICE_SELECTOR=native_cpu:0 FALX_CACHE_DIR=/dev/null timeout 100 %t %t.so | FileCheck %s
// CHECK: 6 6 6
#include <sycl/sycl.hpp>

#include <thread>

namespace {

const int counted = [] {
  sycl::queue queue;
  int *result = sycl::malloc_shared<int>(1, queue);
  const sycl::event done = queue.single_task([=] { *result = 6; });
  // A thread that waited would run the kernel itself.
  while (done.get_info<sycl::info::event::command_execution_status>() !=
         sycl::info::event_command_status::complete)
    std::this_thread::yield();
  return *result;
}();

} // namespace

extern "C" int count_to_six() { return counted; }
