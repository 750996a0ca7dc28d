// sycl::bit_cast.
#pragma once

#include <sycl/detail/config.hpp>

#include <type_traits>

FALX_BEGIN_NAMESPACE

template <class To, class From,
          FALX_REQUIRES(sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To> &&
                        std::is_trivially_copyable_v<From>)>
constexpr To bit_cast(const From &from) noexcept {
  return __builtin_bit_cast(To, from);
}

FALX_END_NAMESPACE
