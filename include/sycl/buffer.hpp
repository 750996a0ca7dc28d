// Memory that the runtime moves to where commands need it.
#pragma once

#include <sycl/detail/buffer_handle.hpp>
#include <sycl/memory_properties.hpp>

#include <algorithm>
#include <iterator>

FALX_BEGIN_NAMESPACE

namespace detail {

template <class Container>
using element_of = std::remove_pointer_t<decltype(std::data(std::declval<Container &>()))>;
template <class Iterator> using iterator_value = typename std::iterator_traits<Iterator>::value_type;

template <class Container, class T, class = void> inline constexpr bool is_container_of = false;
template <class Container, class T>
inline constexpr bool is_container_of<
    Container, T, std::void_t<element_of<Container>, decltype(std::size(std::declval<Container &>()))>> =
    std::is_same_v<const element_of<Container>, const T>;

} // namespace detail

template <class T, int Dimensions, class Allocator> class buffer : public detail::buffer_handle {
  using extent = range<Dimensions>;
  using element = std::remove_const_t<T>;
  template <class U> static constexpr bool is_element = std::is_same_v<const U, const T>;

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using allocator_type = Allocator;

  buffer(const extent &size, const property_list &properties = {}) : buffer(size, Allocator(), properties) {}
  buffer(const extent &size, Allocator allocator, const property_list &properties = {})
      : buffer(detail::host_data{}, size, allocator, properties) {}

  buffer(element *data, const extent &size, const property_list &properties = {})
      : buffer(data, size, Allocator(), properties) {}
  buffer(element *data, const extent &size, Allocator allocator, const property_list &properties = {})
      : buffer(detail::host_data{data, true}, size, allocator, properties) {}

  template <class U, FALX_REQUIRES(is_element<U>)>
  buffer(const U *data, const extent &size, const property_list &properties = {})
      : buffer(data, size, Allocator(), properties) {}
  template <class U, FALX_REQUIRES(is_element<U>)>
  buffer(const U *data, const extent &size, Allocator allocator, const property_list &properties = {})
      : buffer(detail::host_data{data, std::is_const_v<T>}, size, allocator, properties) {}

  template <class U, FALX_REQUIRES(is_element<std::remove_extent_t<U>>)>
  buffer(const std::shared_ptr<U> &data, const extent &size, const property_list &properties = {})
      : buffer(data, size, Allocator(), properties) {}
  template <class U, FALX_REQUIRES(is_element<std::remove_extent_t<U>>)>
  buffer(const std::shared_ptr<U> &data, const extent &size, Allocator allocator,
         const property_list &properties = {})
      : buffer(detail::host_data{data.get(), std::is_const_v<T> || !std::is_const_v<U>, data}, size,
               allocator, properties) {}
  template <class U, class Deleter, class... Rest, FALX_REQUIRES(is_element<std::remove_extent_t<U>>)>
  buffer(std::unique_ptr<U, Deleter> &&data, const extent &size, const Rest &...rest)
      : buffer(std::shared_ptr<U>(std::move(data)), size, rest...) {}

  template <class Container, FALX_REQUIRES(Dimensions == 1 && detail::is_container_of<Container, T>)>
  buffer(Container &container, const property_list &properties = {})
      : buffer(container, Allocator(), properties) {}
  template <class Container, FALX_REQUIRES(Dimensions == 1 && detail::is_container_of<Container, T>)>
  buffer(Container &container, Allocator allocator, const property_list &properties = {})
      : buffer(std::data(container), extent(std::size(container)), allocator, properties) {}

  template <class Iterator, class = detail::iterator_value<Iterator>>
  buffer(Iterator first, Iterator last, const property_list &properties = {})
      : buffer(first, last, Allocator(), properties) {}
  template <class Iterator, class = detail::iterator_value<Iterator>>
  buffer(Iterator first, Iterator last, Allocator allocator, const property_list &properties = {})
      : buffer(std::make_shared<std::vector<copied_element>>(first, last), allocator, properties) {}

  buffer(buffer &parent, const id<Dimensions> &start, const extent &size)
      : buffer_handle(parent, {sizeof(T), parent.range_, size, start}), range_(size),
        allocator_(parent.allocator_) {}

  extent get_range() const { return range_; }
  std::size_t size() const noexcept { return range_.size(); }
  std::size_t get_count() const { return size(); }
  Allocator get_allocator() const { return allocator_; }

  template <access_mode Mode = detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &group) {
    return {*this, group};
  }
  template <access_mode Mode = detail::default_mode<T>, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &group, extent size, id<Dimensions> start = {}) {
    return {*this, group, size, start};
  }
  template <access_mode Mode> accessor<T, Dimensions, Mode, target::host_buffer> get_access() {
    return {*this};
  }
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(extent size, id<Dimensions> start = {}) {
    return {*this, size, start};
  }
  template <class... Arguments> auto get_access(Arguments &&...arguments);
  template <class... Arguments> auto get_host_access(Arguments &&...arguments);

  template <class Destination = std::nullptr_t> void set_final_data(Destination destination = nullptr) {
    write_finally_to<T>(destination);
  }

  template <class U, int D> auto reinterpret(range<D> size) const {
    using rebound = typename std::allocator_traits<Allocator>::template rebind_alloc<std::remove_const_t<U>>;
    check_reinterpretation(size.size() * sizeof(U));
    return detail::internals::make<buffer<U, D, rebound>>(static_cast<const buffer_handle &>(*this), size,
                                                          rebound(allocator_));
  }
  template <class U, int D = Dimensions> auto reinterpret() const {
    static_assert(D == 1 || (D == Dimensions && sizeof(U) == sizeof(T)),
                  "this reinterpretation needs a range");
    if constexpr (D == 1)
      return reinterpret<U>(range<1>(byte_size() / sizeof(U)));
    else
      return reinterpret<U>(range_);
  }

  friend bool operator==(const buffer &left, const buffer &right) {
    return left.state_.get() == right.state_.get();
  }
  friend bool operator!=(const buffer &left, const buffer &right) { return !(left == right); }

private:
  friend detail::internals;
  using copied_element =
      std::conditional_t<std::is_same_v<element, bool>, unsigned char, element>; // no vector<bool>

  buffer(const detail::host_data &initial, const extent &size, Allocator allocator,
         const property_list &properties)
      : buffer_handle({sizeof(T), size, size, id<Dimensions>()}, alignof(T), initial,
                      detail::host_allocator_from(allocator), properties),
        range_(size), allocator_(allocator) {}
  buffer(const std::shared_ptr<std::vector<copied_element>> &copy, Allocator allocator,
         const property_list &properties)
      : buffer(detail::host_data{copy->data(), true, copy, true}, extent(copy->size()), allocator,
               properties) {}
  buffer(const buffer_handle &same_bytes, const extent &size, Allocator allocator)
      : buffer_handle(same_bytes), range_(size), allocator_(allocator) {}

  extent range_;
  Allocator allocator_;
};

template <class Iterator, class = detail::iterator_value<Iterator>>
buffer(Iterator, Iterator, const property_list & = {}) -> buffer<detail::iterator_value<Iterator>>;
template <class Iterator, class Allocator, class = typename Allocator::value_type>
buffer(Iterator, Iterator, Allocator, const property_list & = {})
    -> buffer<detail::iterator_value<Iterator>, 1, Allocator>;
template <class T> buffer(const T *, const range<1> &, const property_list & = {}) -> buffer<T>;
template <class T, int D>
buffer(std::shared_ptr<T>, const range<D> &, const property_list & = {})
    -> buffer<std::remove_extent_t<T>, D>;
template <class T, int D> buffer(const T *, const range<D> &, const property_list & = {}) -> buffer<T, D>;
template <class T, int D, class Allocator, class = typename Allocator::value_type>
buffer(const T *, const range<D> &, Allocator, const property_list & = {}) -> buffer<T, D, Allocator>;
template <class Container, class = detail::element_of<Container>>
buffer(Container &, const property_list & = {}) -> buffer<typename Container::value_type>;
template <class Container, class Allocator, class = detail::element_of<Container>,
          class = typename Allocator::value_type>
buffer(Container &, Allocator, const property_list & = {})
    -> buffer<typename Container::value_type, 1, Allocator>;

template <class Property, class T, int D, class A>
struct is_property_of<Property, buffer<T, D, A>>
    : std::bool_constant<detail::is_one_of<Property, property::buffer::use_host_ptr,
                                           property::buffer::use_mutex, property::buffer::context_bound>> {};

FALX_END_NAMESPACE

template <class T, int D, class A> struct std::hash<sycl::buffer<T, D, A>> : sycl::detail::hash_by_state {};
