// On NVIDIA, approximations take subnormal numbers for zero only in a file that allows that.
//
// REQUIRES: cuda
// RUN: falx++ -c %s -o %t.o && falx-codegen %t.o --target=sm_80 | FileCheck %s --check-prefix=KEPT
// RUN: falx++ -ffast-math -c %s -o %t.o && falx-codegen %t.o --target=sm_80 | FileCheck %s --check-prefix=FLUSHED
//
// KEPT: lg2.approx.f32
// KEPT: div.approx.f32
// FLUSHED: lg2.approx.ftz.f32
// FLUSHED: rcp.approx.ftz.f32
#include <sycl/sycl.hpp>

void run(sycl::queue &queue, float *values) {
  queue.single_task([=] { values[0] = sycl::native::divide(values[1], sycl::native::log2(values[0])); });
}
