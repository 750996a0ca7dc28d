// With -g or -gline-tables-only, NVIDIA code has the program's own lines, and is otherwise the same.
// REQUIRES: cuda
// RUN: rm -rf %t && mkdir -p '%t/a "b" ä' && cd '%t/a "b" ä' && cp %s app.cpp
// RUN: falx++ -O2 -c app.cpp -o %t/plain && falx++ -O2 -g -c app.cpp -o %t/full
// RUN: falx++ -gline-tables-only -c app.cpp -o %t/lines && cd %t
// RUN: for each in plain full lines; do falx dump $each ptx --target=sm_90 > $each.ptx || exit; \
// RUN:   ptxas --gpu-name sm_90 $each.ptx -o $each.cubin || exit; \
// RUN:   llvm-readelf -x .text.falx_count $each.cubin > $each.code || exit; done
// RUN: FileCheck %s < full.ptx && FileCheck %s < lines.ptx
// RUN: grep -c 0x0000 plain.code && cmp plain.code full.code && cmp plain.code lines.code
// RUN: llvm-readelf -S lines.cubin | grep debug_line && not grep -w "\.loc" plain.ptx

// A breakpoint that is set before the kernel is loaded stays on its line.
// RUN: gdb -batch -nx -ex 'break app.cpp:%(line+8)' lines 2>&1 | grep 'Breakpoint 1 .* line %(line+8)\.'
#include <sycl/sycl.hpp>

// CHECK: .target sm_90{{$}}
// CHECK: .entry falx_count
static float weight(const float *values, size_t at) {
  // CHECK: .loc 1 [[#@LINE+2]] {{[0-9]+[[:space:]]+([^.].*[[:space:]]+)*}}ld.global
  // It is inlined, and keeps its line.
  return sycl::exp(values[at]);
}

void run(sycl::queue &queue, const float *values, float *total) {
  queue.parallel_for<class count>(1024, [=](sycl::id<1> at) {
    const sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device> sum(*total);
    // CHECK: .loc 1 [[#@LINE+1]] {{[0-9]+[[:space:]]+([^.].*[[:space:]]+)*}}red.
    sum += weight(values, at);
  });
}
// CHECK-NOT: .loc 2
// CHECK: .file 1 "{{.*}}a _b_ __/app.cpp"
// CHECK-NOT: .file
