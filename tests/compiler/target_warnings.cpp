// Each warning appears once, whichever parses find it.
// RUN: falx++ -Wall -fsycl-targets=nvidia_gpu_sm_80,amd_gpu_gfx90a -c %s -o %t 2>&1 |\
// RUN:   FileCheck --implicit-check-not=warning: %s
#include <sycl/sycl.hpp>

void run(sycl::queue &queue, int *out) {
#ifndef __clang_analyzer__
  // CHECK: warning: unused variable 'everywhere'
  const int everywhere = *out;
#endif
  queue.single_task([=] {
    *out = 1;
#ifdef __SYCL_DEVICE_ONLY__
// CHECK: warning: on all devices
#warning on all devices
#endif
#ifdef __SPIR__
// CHECK: warning: portable
#warning portable
#elif defined(__NVPTX__)
// CHECK: warning: on NVIDIA
#warning on NVIDIA
#elif defined(__GFX9__) && defined(__AMDGCN__)
// CHECK: warning: on AMD
#warning on AMD
#endif
  });
}
