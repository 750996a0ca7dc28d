// An index of size_t is divided in 32 bits where the launch proves that it fits, and only there.
// REQUIRES: cuda
// RUN: falx++ -O2 -c %s -o %t.o
// DEFINE: %{ptx} = falx-codegen %t.o --target=sm_86 --fold=16,3000
// RUN: %{ptx} --group-size=256 | FileCheck --check-prefix=NARROW --implicit-check-not=hi.u64 %s
// RUN: %{ptx} | FileCheck --check-prefix=WIDE %s
#include <sycl/sycl.hpp>

// NARROW: mul.hi.u32
// WIDE: mul.hi.u64
void launch(sycl::queue &queue, float *out, const float *in, size_t width) {
  queue.parallel_for(sycl::nd_range<1>(width * width, 256), [=](sycl::nd_item<1> at) {
    const size_t i = at.get_global_id(0);
    out[i] = in[i % width * width + i / width];
  });
}
