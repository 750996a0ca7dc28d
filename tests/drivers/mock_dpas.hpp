// The functions of cl_intel_subgroup_matrix_multiply_accumulate for 8 rows, in OpenCL C, as its specification
// describes them: the lanes share each row of A, and each has a column of B and of the sums.
#pragma once

namespace mock::level_zero {

inline constexpr char dpas_source[] = R"(
// Element k of a row of packed words.
#define BITS(word, k, width) ((uint)(word) >> (k) * (width) & ((1U << (width)) - 1))
float f16(uint bits) { const ushort stored = bits; return vload_half(0, (const private half *)&stored); }
float bf16(uint bits) { return as_float(bits << 16); }
int i8(uint bits) { return (char)bits; }
int u8(uint bits) { return bits; }

#define DPAS(left, right, K, A, B, C)                                                                       \
  __attribute__((overloadable)) C##8 intel_sub_group_##left##_##right##_matrix_mad_k##K(A##8 a, B##8 b, C##8 c) { \
    const uint width = 256 / K, in_lane = 8 * sizeof(A) / width, in_word = 32 / width;                      \
    _Pragma("nounroll") for (uint step = 0; step < 8 * K; ++step) {                                         \
      const uint row = step / K, k = step % K;                                                              \
      const uint share = intel_sub_group_shuffle((uint)a[row], k / in_lane);                                \
      c[row] += left(BITS(share, k % in_lane, width)) * right(BITS(b[k / in_word], k % in_word, width));    \
    }                                                                                                       \
    return c;                                                                                               \
  }
// A lane's share of a row is an int among 8 lanes, and a short among 16.
#define ALL_DPAS(A)                                                                                         \
  DPAS(f16, f16, 16, A, int, float) DPAS(bf16, bf16, 16, A, int, float)                                     \
  DPAS(i8, i8, 32, A, int, int) DPAS(i8, u8, 32, A, uint, int)                                              \
  DPAS(u8, i8, 32, u##A, int, int) DPAS(u8, u8, 32, u##A, uint, int)
ALL_DPAS(int)
ALL_DPAS(short)
)";

} // namespace mock::level_zero
