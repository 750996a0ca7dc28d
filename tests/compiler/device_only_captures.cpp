// RUN: not falx++ -c %s -o %t 2>&1 | FileCheck %s
#include <sycl/sycl.hpp>

// CHECK: error: kernel 'lambda in run' at device_only_captures.cpp:[[@LINE+3]] captures 'out' at 0, 'b' at 8,
// CHECK-SAME: 16 bytes in all on the host, but 'out' at 0, 'a' at 8, 16 bytes in all with __SYCL_DEVICE_ONLY__
void run(sycl::queue &queue, int *out, [[maybe_unused]] int a, [[maybe_unused]] int b) {
  queue.single_task([=] {
    *out = 0;
#if __SYCL_DEVICE_ONLY__
    *out = a;
#else
    *out = b;
#endif
  });
}
