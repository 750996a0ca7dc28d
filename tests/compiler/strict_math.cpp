// The strict floating-point modes give kernels that compile for every target, and round to nearest.
// RUN: falx++ -fp-model=strict -fno-math-errno %s -o %t.1 && %t.1 | FileCheck %s
// RUN: falx++ -O0 -g -frounding-math -ffp-exception-behavior=maytrap %s -o %t.2 && %t.2 | FileCheck %s
// RUN: for target in spirv64+fp64 %if cuda %{ sm_90 %} %if amd %{ gfx1030 %}; do for program in %t.1 %t.2; do \
// RUN:   falx-codegen --target=$target --emit=object $program > %t.out || exit; done; done
// CHECK: 0x1.555556p-2 0x1.6a09e6p+0 0x1p+1 0x1.4p+2 0x1.8p+1 0x1.6p+2 0x1.99999ap-3
#include <sycl/sycl.hpp>

float with_pragma(float x) {
#pragma STDC FENV_ACCESS ON
  return x * 2 + 1;
}

int main() {
  sycl::queue queue;
  float *x = sycl::malloc_shared<float>(7, queue);
  std::fill_n(x, 7, 2);
  queue
      .single_task([=] {
        x[0] = 1 / (x[0] + 1);
        x[1] = std::sqrt(x[1]);
        x[2] = x[2] < 3 ? static_cast<float>(static_cast<unsigned>(x[2] + 0.75)) : std::sin(x[2]);
        x[3] = with_pragma(x[3]);
        x[4] = static_cast<float>(std::lrint(x[4] + 0.5F) + FLT_ROUNDS);
        x[5] = std::fma(x[5], std::ldexp(x[5], -1), sycl::half(x[5]) + std::fmod(7.5F, x[5]));
        x[6] *= static_cast<float>(0.1L);
      })
      .wait();
  for (int i = 0; i < 7; ++i) std::printf("%a ", x[i]);
}
