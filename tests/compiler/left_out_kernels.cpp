// A kernel is never empty in silence.
// REQUIRES: cuda
// RUN: export ONEAPI_DEVICE_SELECTOR=native_cpu:0
// RUN: falx++ -Werror %s -o %t && %t 2>&1 | FileCheck --implicit-check-not=warning %s
// CHECK: warning: kernel 'guarded' (left_out_kernels.cpp:{{[0-9]+}}) does nothing on native_cpu:0
// CHECK: 0 2
//
// The vendor whose macro guards it runs it, though it was not named.
// RUN: falx-codegen %t --target=sm_90 --kernel=guarded | grep st.global
//
// Where only a vendor can compile the file, other devices refuse its kernels.
// RUN: not falx++ -DONLY_PTX -c %s -o %t.o 2>&1 | FileCheck --check-prefix=UNNAMED %s
// UNNAMED: error: {{.*}}has inline assembly{{.*}}name that target in -fsycl-targets
// RUN: falx++ -Werror -DONLY_PTX -fsycl-targets=nvidia_gpu_sm_80 %s -o %t
// RUN: not --crash %t 2>&1 | FileCheck --check-prefix=REFUSED %s
// REFUSED: its file has device code that compiles only for sm_80
#include <sycl/sycl.hpp>

#ifdef __SPIR__
SYCL_EXTERNAL unsigned __spirv_SubgroupMaxSize();
#endif

int main() {
  sycl::queue queue;
  unsigned *out = sycl::malloc_shared<unsigned>(2, queue);
  out[0] = 0;
  for (int launch = 0; launch < 2; ++launch)
    queue.parallel_for<class guarded>(1, [out](sycl::item<1> item) {
      [[maybe_unused]] unsigned *own = out + item.get_linear_id();
#ifdef __NVPTX__
      *own = 1;
#endif
    });
  queue.single_task<class for_intel>([out] {
#ifdef __SPIR__
    out[1] = __spirv_SubgroupMaxSize();
#elif defined(__SYCL_DEVICE_ONLY__) && defined(ONLY_PTX)
    asm("mov.u32 %0, %%laneid;" : "=r"(out[1]));
#else
    out[1] = 2;
#endif
  });
  queue.wait();
  std::printf("%u %u\n", out[0], out[1]);
}
