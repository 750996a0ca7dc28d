// Prints which branch each kernel took, and what a vendor's own code computed.
#include <sycl/sycl.hpp>

#include <complex>
#include <immintrin.h>

namespace oneapi = sycl::ext::oneapi::experimental;

struct pair {
  int low, high;
};

// It has no other code than the portable.
SYCL_EXTERNAL int sum_of(pair both);

oneapi::device_global<int> base;

constexpr int pattern() { return 0x041f; }

static int target() {
#ifdef __SYCL_DEVICE_ONLY__
#if defined(__SPIR__)
  return 1;
#elif defined(__NVPTX__)
  return __SYCL_CUDA_ARCH__ + base;
#elif defined(__gfx90a__)
  return 0x90a;
#endif
#endif
  return 0;
}

static unsigned lane_of([[maybe_unused]] sycl::sub_group lanes, [[maybe_unused]] float *memory) {
#if defined(__NVPTX__)
  unsigned lane = 0;
  float value = 0;
  asm("{ mov.u32 %0, %%laneid; }" : "=r"(lane));
  asm volatile("ld.f32 %0, [%1];" : "=f"(value) : "l"(memory) : "memory");
  return __nvvm_shfl_sync_bfly_i32(~0U, lane, 1, 31) + __nvvm_atom_add_gen_f(memory, value) - 1 +
         (lane & 1) * 2;
#elif defined(__AMDGCN__)
  unsigned lane = 0;
  asm("v_mbcnt_lo_u32_b32 %0, -1, 0" : "=v"(lane));
  return __builtin_amdgcn_ds_swizzle(__builtin_amdgcn_mov_dpp(lane, 0xb1, 0xf, 0xf, true), pattern());
#else
  return lanes.get_local_linear_id();
#endif
}

int main() {
  sycl::queue queue;
  int *results = sycl::malloc_shared<int>(33, queue);
  float *zero = sycl::malloc_shared<float>(1, queue);
  *zero = 0;
  queue.single_task<class which>([=] { results[32] = sum_of({target(), 0}); });
  queue.parallel_for<class lanes>(sycl::nd_range<1>(32, 32), [=](sycl::nd_item<1> item) {
    results[item.get_local_id(0)] = static_cast<int>(lane_of(item.get_sub_group(), zero));
  });
  queue.wait();
  std::printf("%d %d %d\n", results[32], results[6], results[7]);
}
