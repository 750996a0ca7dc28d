// What only an x86 processor can run stays on the CPU. Other targets name it, its kernel and its line.
// REQUIRES: x86-64
// RUN: falx++ -O2 %s -o %t && env ONEAPI_DEVICE_SELECTOR=native_cpu:* %t | FileCheck --check-prefix=CPU %s
// DEFINE: %{check} = --emit=object %t 2>&1 > %t.out | FileCheck --implicit-check-not=kernel %s
// RUN: not falx-codegen --target=spirv64 %{check}
// RUN: %if cuda %{ not falx-codegen --target=sm_90 %{check} %}
// RUN: falx++ -O0 -g -c %s -o %t
// RUN: not falx-codegen --target=spirv64 %{check}
// RUN: %if amd %{ not falx-codegen --target=gfx1030 %{check} %}
// RUN: falx++ -DNEWER -msse4.2 -fsycl-targets=native_cpu %s -o %t 2>&1 | FileCheck --check-prefix=GENERIC %s
// GENERIC: warning: kernel 'intrinsic' {{.*}} not compiled ahead of time for generic: {{.*}}'_mm_crc32_u32'
// CPU: 18 7 5
#include <sycl/sycl.hpp>

#include <nmmintrin.h>

// NOLINTBEGIN(portability-simd-intrinsics)
int square_twice(int x) {
#ifdef NEWER
  x = static_cast<int>(_mm_crc32_u32(0, x));
#endif
  const __m128i halves = _mm_set1_epi16(static_cast<short>(x));
  // CHECK: kernel 'intrinsic' {{.*}}the x86 intrinsic '_mm_madd_epi16' {{.*}}at host_constructs.cpp:[[@LINE+1]]
  return _mm_cvtsi128_si32(_mm_madd_epi16(halves, halves));
}
// NOLINTEND(portability-simd-intrinsics)

bool has_simd() { return false; }

int main() {
  sycl::queue queue;
  int *x = sycl::malloc_shared<int>(3, queue);
  std::fill_n(x, 3, 3);
  queue.single_task<class intrinsic>([=] { x[0] = square_twice(x[0]); });
  queue.single_task<class jump>([=] {
    void *const places[] = {&&even, &&odd};
    goto *places[x[1] % 2];
  even:
    x[1] += 1;
  odd:
    x[1] += 4;
  });
  queue.single_task<class never_reached>([=] { x[2] = has_simd() ? square_twice(x[2]) : 5; });
  queue.wait();
  std::printf("%d %d %d\n", x[0], x[1], x[2]);
}
