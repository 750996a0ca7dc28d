// The trait for types that may be copied to a device byte by byte.
#pragma once

#include <sycl/detail/config.hpp>

#include <array>
#include <optional>
#include <tuple>
#include <type_traits>
#include <variant>

FALX_BEGIN_NAMESPACE

template <class T> struct is_device_copyable : std::is_trivially_copyable<T> {};
template <class T> inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;

template <class T> struct is_device_copyable<const T> : is_device_copyable<T> {};
template <class T, std::size_t Size>
struct is_device_copyable<std::array<T, Size>> : std::bool_constant<Size == 0 || is_device_copyable_v<T>> {};
template <class T> struct is_device_copyable<std::optional<T>> : is_device_copyable<T> {};
template <class T, class U>
struct is_device_copyable<std::pair<T, U>> : std::conjunction<is_device_copyable<T>, is_device_copyable<U>> {
};
template <class... Types>
struct is_device_copyable<std::tuple<Types...>> : std::conjunction<is_device_copyable<Types>...> {};
template <class... Types>
struct is_device_copyable<std::variant<Types...>> : std::conjunction<is_device_copyable<Types>...> {};

FALX_END_NAMESPACE
