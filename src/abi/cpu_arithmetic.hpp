// What decides the bits of a kernel's results on a CPU: whether products fuse, and which math routines run.
#pragma once

#include <string>

namespace falx::cpu {

// The last part of it, which matters only to kernels that use halves.
inline constexpr char native_halves[] = "+fp16";

inline std::string spell_arithmetic(bool fma, bool avx2, bool avx512, bool halves) {
  return std::string("base") + (fma ? "+fma" : "") + (avx2 ? "+avx2" : "") + (avx512 ? "+avx512" : "") +
         (halves ? native_halves : "");
}

} // namespace falx::cpu
