// A block reads a struct in host memory once, but for what may have changed since the kernel began.
// REQUIRES: cuda
// RUN: falx++ -O2 -c %s -o %t.o
// RUN: falx-codegen %t.o --target=sm_90 --group-size=256 --host-pointers=0 > %t.ptx && FileCheck %s < %t.ptx
// RUN: ptxas -arch=sm_90 %t.ptx -o %t.cubin
// RUN: falx-codegen %t.o --target=sm_90 --group-size=256 | not grep staged
#include <sycl/sycl.hpp>

struct settings {
  float *out;
  float early, late;
};

// CHECK: .shared {{.*}}staged[16];
// CHECK: ld.global.b64
// CHECK: st.shared.b64
// CHECK: bar.sync
// CHECK: ld.shared.b32 {{.*}}[staged+8];
// CHECK: bar.sync
// CHECK: ld.global.b32 {{.*}}+12];
void launch(sycl::queue &queue, const settings *given) {
  queue.parallel_for(sycl::nd_range<1>(256, 256), [=](sycl::nd_item<1> at) {
    float *own = given->out + at.get_global_id(0);
    *own = given->early;
    sycl::group_barrier(at.get_group());
    *own += given->late;
  });
}
