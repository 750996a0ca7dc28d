// Lists of compile-time properties, as far as device_global needs them.
#pragma once

#include <sycl/detail/config.hpp>

#include <tuple>
#include <type_traits>
#include <utility>

FALX_BEGIN_NAMESPACE

namespace detail {

// The base of each key. A list holds its properties in the order of these numbers, whatever order it was
// given.
template <int Order> struct ordered_key {
  static constexpr int order = Order;
};

template <class... Values> struct sorted_properties {
  static constexpr std::size_t position_of_rank(std::size_t rank) {
    constexpr int orders[] = {Values::key_t::order..., 0};
    std::size_t position = 0;
    while (position < sizeof...(Values) &&
           (std::size_t{Values::key_t::order < orders[position]} + ... + 0) != rank)
      ++position;
    return position;
  }
  template <std::size_t... Ranks> static auto sort(std::index_sequence<Ranks...>) {
    static_assert(((position_of_rank(Ranks) < sizeof...(Values)) && ...), "a property is given twice");
    return std::tuple<std::tuple_element_t<position_of_rank(Ranks), std::tuple<Values...>>...>();
  }
};

template <class... Parameters> struct property_parameters {};
template <class T, T Value> struct property_parameters<std::integral_constant<T, Value>> {
  using value_t = std::integral_constant<T, Value>;
  static constexpr T value = Value;
};

} // namespace detail

namespace ext::oneapi::experimental {

template <class Key, class... Parameters>
struct property_value : sycl::detail::property_parameters<Parameters...> {
  using key_t = Key;

  template <class... Others> constexpr bool operator==(property_value<Key, Others...> other) const {
    return std::is_same_v<property_value, decltype(other)>;
  }
  template <class... Others> constexpr bool operator!=(property_value<Key, Others...> other) const {
    return !(*this == other);
  }
};

template <class List> class properties;
template <class... Values> class properties<std::tuple<Values...>> {
public:
  template <class... Given> constexpr properties(Given...) {}

  template <class Key> static constexpr bool has_property() {
    return (std::is_same_v<Key, typename Values::key_t> || ...);
  }
  template <class Key> static constexpr auto get_property() {
    static_assert(has_property<Key>(), "the list does not have this property");
    return with_key<Key>(values());
  }

private:
  struct values : Values... {};
  template <class Key, class... Parameters>
  static constexpr auto with_key(property_value<Key, Parameters...> value) {
    return value;
  }
};

template <class... Values>
properties(Values...) -> properties<
    decltype(sycl::detail::sorted_properties<Values...>::sort(std::index_sequence_for<Values...>()))>;

using empty_properties_t = properties<std::tuple<>>;

template <class T> struct is_property_list : std::false_type {};
template <class List> struct is_property_list<properties<List>> : std::true_type {};
template <class T> inline constexpr bool is_property_list_v = is_property_list<T>::value;

template <class Key> struct is_property_key : std::false_type {};
template <class Key, class Object> struct is_property_key_of : std::false_type {};
template <class Value, class Object> struct is_property_value_of : std::false_type {};
template <class Key, class... Parameters, class Object>
struct is_property_value_of<property_value<Key, Parameters...>, Object> : is_property_key_of<Key, Object> {};

} // namespace ext::oneapi::experimental

FALX_END_NAMESPACE
