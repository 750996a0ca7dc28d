// At -O1 a kernel's loops may be unrolled as at other levels, while the host's may not.
// REQUIRES: cuda
// RUN: falx++ -O1 -c %s -o %t.o
// RUN: falx dump %t.o ptx --kernel=plain | grep add.rn.f32 | count 4
// RUN: falx dump %t.o ptx --kernel=rolled | grep add.rn.f32 | count 1
// RUN: falx++ -O1 -S -emit-llvm %s -o - | FileCheck %s
#include <sycl/sycl.hpp>

// CHECK-LABEL: define {{.*}} @on_host
// CHECK-COUNT-1: fadd
// CHECK-NOT: fadd
// CHECK: ret
extern "C" void on_host(float *data) {
  for (int i = 1; i < 5; ++i) data[i] += data[0];
}

void launch(sycl::queue &queue, float *data) {
  queue.single_task<class plain>([=] {
    for (int i = 1; i < 5; ++i) data[2 * i] += data[0];
  });
  queue.single_task<class rolled>([=] {
#pragma nounroll
    for (int i = 1; i < 5; ++i) data[2 * i] += data[0];
  });
}
