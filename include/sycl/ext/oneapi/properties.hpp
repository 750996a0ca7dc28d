// Lists of properties whose keys, and often values, are part of their type.
#pragma once

#include <sycl/detail/internals.hpp>
#include <sycl/detail/property_lists.hpp>

#include <tuple>
#include <type_traits>
#include <utility>

FALX_BEGIN_NAMESPACE

namespace detail {

namespace bases {
struct property_key_base {};
} // namespace bases

// A property with values at run time is its own key.
template <class Value, class = void> struct key_of : type_identity<Value> {};
template <class Value>
struct key_of<Value, std::void_t<typename Value::key_t>> : type_identity<typename Value::key_t> {};

template <class Key> constexpr const char *name_of_key() { return __PRETTY_FUNCTION__; }

constexpr bool comes_before(const char *left, const char *right) {
  for (; *left && *left == *right; ++left) ++right;
  return *left < *right;
}

// A list holds its properties in the order of their keys' names, whatever order it was given.
template <class... Values> struct sorted_properties {
  static constexpr std::size_t position_of_rank(std::size_t rank) {
    constexpr const char *names[] = {name_of_key<typename key_of<Values>::type>()..., ""};
    std::size_t position = 0;
    for (; position < sizeof...(Values); ++position) {
      std::size_t earlier = 0;
      for (std::size_t other = 0; other < sizeof...(Values); ++other)
        earlier += comes_before(names[other], names[position]);
      if (earlier == rank) break;
    }
    return position;
  }
  template <std::size_t... Ranks> static auto sort(std::index_sequence<Ranks...>) {
    static_assert(((position_of_rank(Ranks) < sizeof...(Values)) && ...), "a property is given twice");
    return type_identity<
        std::tuple<std::tuple_element_t<position_of_rank(Ranks), std::tuple<Values...>>...>>();
  }
};

namespace bases {
template <class... Parameters> struct property_parameters {};
template <class Type> struct property_parameters<Type> {
  using value_t = Type;
};
template <class T, T Value> struct property_parameters<std::integral_constant<T, Value>> {
  using value_t = std::integral_constant<T, Value>;
  static constexpr T value = Value;
};
} // namespace bases

// `Value` from among `given`, or else its default.
template <class Value, class... Given> constexpr Value pick_property(const Given &...given) {
  if constexpr ((std::is_same_v<Value, Given> || ...))
    return std::get<const Value &>(std::tie(given...));
  else
    return Value();
}

namespace bases {
template <class Key, class... Parameters> struct property_base : property_parameters<Parameters...> {
  using key_t = Key;
};
} // namespace bases

} // namespace detail

namespace ext::oneapi::experimental {

template <class Key, class... Parameters>
struct property_value : sycl::detail::property_base<Key, Parameters...> {};

template <class Key, class... Left, class... Right>
constexpr bool operator==(property_value<Key, Left...> left, property_value<Key, Right...> right) {
  return std::is_same_v<decltype(left), decltype(right)>;
}
template <class Key, class... Left, class... Right>
constexpr bool operator!=(property_value<Key, Left...> left, property_value<Key, Right...> right) {
  return !(left == right);
}

template <class... Values> class properties<std::tuple<Values...>> : Values... {
  template <class T> static constexpr bool holds = (std::is_same_v<T, Values> || ...);
  template <class Key, class... Parameters>
  static property_value<Key, Parameters...> with_key(const property_value<Key, Parameters...> *);

public:
  template <class... Given, FALX_REQUIRES((holds<Given> && ...))>
  constexpr properties([[maybe_unused]] Given... given)
      : Values(sycl::detail::pick_property<Values>(given...))... {}

  template <class Key> static constexpr bool has_property() {
    return (std::is_same_v<Key, typename sycl::detail::key_of<Values>::type> || ...);
  }
  template <class Key, FALX_REQUIRES(has_property<Key>() && !holds<Key>)>
  static constexpr auto get_property() {
    return decltype(with_key<Key>(static_cast<properties *>(nullptr)))();
  }
  template <class Key, FALX_REQUIRES(holds<Key>)> constexpr Key get_property() const { return *this; }
};

template <class... Values>
properties(Values...) -> properties<typename decltype(sycl::detail::sorted_properties<Values...>::sort(
    std::index_sequence_for<Values...>()))::type>;

using empty_properties_t = properties<std::tuple<>>;

template <class T> struct is_property_list : std::bool_constant<sycl::detail::is_properties<T>> {};
template <class T> inline constexpr bool is_property_list_v = is_property_list<T>::value;

template <class Key> struct is_property_key : std::is_base_of<sycl::detail::property_key_base, Key> {};
template <class Value>
struct is_property_value : is_property_key<typename sycl::detail::key_of<Value>::type> {};
template <class Key, class Object> struct is_property_key_of : std::false_type {};
template <class Value, class Object> struct is_property_value_of : is_property_key_of<Value, Object> {};
template <class Key, class... Parameters, class Object>
struct is_property_value_of<property_value<Key, Parameters...>, Object> : is_property_key_of<Key, Object> {};

} // namespace ext::oneapi::experimental

// Both declare NAME_key and NAME.
#define FALX_FLAG_PROPERTY(name)                                                                             \
  struct name##_key : sycl::detail::property_key_base {                                                      \
    using value_t = property_value<name##_key>;                                                              \
  };                                                                                                         \
  inline constexpr name##_key::value_t name;
#define FALX_VALUE_PROPERTY(name, Type)                                                                      \
  struct name##_key : sycl::detail::property_key_base {                                                      \
    template <Type Value> using value_t = property_value<name##_key, std::integral_constant<Type, Value>>;   \
  };                                                                                                         \
  template <Type Value> inline constexpr name##_key::value_t<Value> name;

FALX_END_NAMESPACE
