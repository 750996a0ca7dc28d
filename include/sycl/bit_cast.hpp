// sycl::bit_cast.
#pragma once

#include <sycl/detail/config.hpp>

#include <type_traits>

FALX_BEGIN_NAMESPACE

// Lookup by argument does not find it here, so a library's own bit_cast of a sycl::half is not ambiguous.
namespace detail::casts {

template <class To, class From,
          FALX_REQUIRES(sizeof(To) == sizeof(From) && std::is_trivially_copyable_v<To> &&
                        std::is_trivially_copyable_v<From>)>
constexpr To bit_cast(const From &from) noexcept {
  return __builtin_bit_cast(To, from);
}

} // namespace detail::casts

using namespace detail::casts;

FALX_END_NAMESPACE
