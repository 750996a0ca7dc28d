// Properties, and the list that carries them into constructors.
#pragma once

#include <sycl/exception.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {

namespace bases {
template <property_key Key> struct property_tag {
  static constexpr property_key key = Key;
};
} // namespace bases

template <class T, class = void> inline constexpr bool has_property_key = false;
template <class T>
inline constexpr bool
    has_property_key<T, std::enable_if_t<std::is_same_v<decltype(T::key), const property_key>>> = true;

constexpr uint64_t bit_of(property_key key) {
  return static_cast<unsigned>(key) < 64 ? uint64_t{1} << static_cast<unsigned>(key) : 0;
}

namespace bases {
// The property queries of a class whose `properties()` gives a property_set.
template <class Derived> class with_properties {
public:
  template <class Property> bool has_property() const noexcept {
    if constexpr (bit_of(Property::key) != 0)
      return (own().present & bit_of(Property::key)) != 0;
    else
      return falx_property_find(own().values, Property::key) != nullptr;
  }

  template <class Property> Property get_property() const {
    if (!has_property<Property>())
      raise(errc::invalid, "get_property: the object was not made with this property");
    if constexpr (std::is_empty_v<Property>)
      return {};
    else
      return *static_cast<const Property *>(falx_property_find(own().values, Property::key));
  }

private:
  property_set own() const { return internals::properties(static_cast<const Derived &>(*this)); }
};
} // namespace bases

} // namespace detail

template <class T> struct is_property : std::bool_constant<detail::has_property_key<T>> {};
template <class T> inline constexpr bool is_property_v = is_property<T>::value;
template <class Property, class Object> struct is_property_of : std::false_type {};
template <class Property, class Object>
inline constexpr bool is_property_of_v = is_property_of<Property, Object>::value;

class property_list : public detail::with_properties<property_list> {
public:
  template <class... Properties, FALX_REQUIRES((is_property_v<Properties> && ...))>
  property_list(Properties... properties) {
    (add(properties), ...);
  }

private:
  friend detail::internals;
  detail::property_set properties() const { return {present_, values_}; }

  template <class Property> void add(const Property &property) {
    present_ |= detail::bit_of(Property::key);
    if constexpr (!std::is_empty_v<Property> || detail::bit_of(Property::key) == 0)
      values_ = detail::counted(detail::falx_property_add(values_, Property::key, detail::keep(property)));
  }

  uint64_t present_ = 0;
  detail::counted values_;
};

FALX_END_NAMESPACE
