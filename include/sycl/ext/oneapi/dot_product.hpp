// The dot product of four bytes with four others, plus a sum.
#pragma once

#include <sycl/vec.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi {

template <class A, class B, FALX_REQUIRES(sizeof(A) == 1 && sizeof(B) == 1)>
std::int32_t dot_acc(vec<A, 4> a, vec<B, 4> b, std::int32_t sum) {
  const std::int32_t product = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(sum) + product);
}

// A word holds four bytes of its own signedness.
template <class A, class B, FALX_REQUIRES(std::is_integral_v<A> &&std::is_integral_v<B>)>
std::int32_t dot_acc(A a, B b, std::int32_t sum) {
  const auto bytes = [](auto word) {
    using byte = std::conditional_t<std::is_signed_v<decltype(word)>, std::int8_t, std::uint8_t>;
    return sycl::bit_cast<vec<byte, 4>>(static_cast<std::uint32_t>(word));
  };
  return dot_acc(bytes(a), bytes(b), sum);
}

} // namespace ext::oneapi

FALX_END_NAMESPACE
