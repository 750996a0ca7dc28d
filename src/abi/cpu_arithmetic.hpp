// What decides the bits of a kernel's results on a CPU: whether products fuse, and which math routines run.
#pragma once

#include <gnu/libc-version.h>

#include <cstring>
#include <string>

namespace falx::cpu {

// The last part of it, which matters only to kernels that use halves.
inline constexpr char native_halves[] = "+fp16";

// Before glibc 2.35, libmvec has only cos, exp, log, pow and sin.
inline bool has_small_libmvec() { return strverscmp(gnu_get_libc_version(), "2.35") < 0; }

inline std::string spell_arithmetic(bool fma, bool avx2, bool avx512, bool halves) {
  return std::string(has_small_libmvec() ? "small-libmvec" : "base") + (fma ? "+fma" : "") +
         (avx2 ? "+avx2" : "") + (avx512 ? "+avx512" : "") + (halves ? native_halves : "");
}

} // namespace falx::cpu
