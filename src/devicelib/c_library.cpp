// The C library's functions on memory, and the math that not every target has.
#include "devicelib/library_function.hpp"

namespace {

// The gamma function changes its sign at each of its poles.
template <class T> int sign_of_gamma(T x) {
  if (x == 0) return __builtin_signbit(x) ? -1 : 1;
  const T below = __builtin_elementwise_floor(x);
  return x < 0 && x != below && __builtin_elementwise_floor(below / 2) != below / 2 ? -1 : 1;
}

} // namespace

FALX_LIBRARY void *memcpy(void *to, const void *from, size_t size) {
  return __builtin_memcpy(to, from, size);
}
FALX_LIBRARY void *memmove(void *to, const void *from, size_t size) {
  return __builtin_memmove(to, from, size);
}
FALX_LIBRARY void *memset(void *to, int value, size_t size) { return __builtin_memset(to, value, size); }

FALX_LIBRARY int memcmp(const void *left, const void *right, size_t size) {
  const auto *a = static_cast<const unsigned char *>(left);
  const auto *b = static_cast<const unsigned char *>(right);
  for (size_t i = 0; i < size; ++i)
    if (a[i] != b[i]) return a[i] - b[i];
  return 0;
}

FALX_LIBRARY void *memchr(const void *bytes, int value, size_t size) {
  auto *all = static_cast<unsigned char *>(const_cast<void *>(bytes));
  for (size_t i = 0; i < size; ++i)
    if (all[i] == static_cast<unsigned char>(value)) return all + i;
  return nullptr;
}

FALX_LIBRARY size_t strlen(const char *text) {
  size_t length = 0;
  while (text[length]) ++length;
  return length;
}

FALX_LIBRARY int abs(int x) { return x < 0 ? -x : x; }
FALX_LIBRARY long labs(long x) { return x < 0 ? -x : x; }
FALX_LIBRARY long long llabs(long long x) { return x < 0 ? -x : x; }

FALX_LIBRARY double lgamma_r(double x, int *sign) {
  *sign = sign_of_gamma(x);
  return __builtin_lgamma(x);
}
FALX_LIBRARY float lgammaf_r(float x, int *sign) {
  *sign = sign_of_gamma(x);
  return __builtin_lgammaf(x);
}

// NVIDIA's version is a subtraction in assembly, and with constant operands its ties are not rounded to even.
FALX_LIBRARY float fdimf(float x, float y) { return x <= y ? 0 : x - y; }
FALX_LIBRARY double fdim(double x, double y) { return x <= y ? 0 : x - y; }
