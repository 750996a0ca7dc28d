// Only what may observe a kernel's work waits for it.
// RUN: falx++ -stdpar -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not='call void @falx_stdpar_wait'
#include <execution>

constexpr int size = 1 << 20;
extern int global;
void unknown();

[[gnu::always_inline]] inline void fill(float *data) {
  std::fill_n(std::execution::par_unseq, data, size, 1);
}

// CHECK-LABEL: define {{.*}} @in_a_loop(
// CHECK: call void @falx_stdpar_wait()
// CHECK: ret void
extern "C" void in_a_loop(float *a, float *b, int rounds) {
#pragma nounroll
  do {
    fill(a);
    ++global;
    fill(b);
  } while (--rounds > 0);
}

// CHECK-LABEL: define {{.*}} @through_a_pointer(
// CHECK: call void @falx_stdpar_wait_to_access(ptr [[ADDRESS:%[0-9]+]])
// CHECK-NEXT: load ptr, ptr [[ADDRESS]]
// CHECK: call void @falx_stdpar_wait()
// CHECK: ret void
extern "C" void through_a_pointer(float *a, float **b) {
  fill(a);
  fill(*b);
}

// CHECK-LABEL: define {{.*}} @observers(
// CHECK: call void @falx_stdpar_wait()
// CHECK: call void @_Z7unknownv
// CHECK: call void @falx_stdpar_wait()
// CHECK: store atomic
// CHECK: call void @falx_stdpar_wait()
// CHECK: fmul
// CHECK: call void @falx_stdpar_wait()
// CHECK: ret void
extern "C" void observers(float *a, std::atomic<int> &flag) {
  fill(a);
  unknown();
  fill(a);
  flag.store(1, std::memory_order_release);
  fill(a);
  for (int i = 0; i < size; ++i) a[i] *= 3;
  fill(a);
}
