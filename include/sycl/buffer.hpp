// Memory that the runtime moves to where commands need it.
#pragma once

#include <sycl/detail/buffer_handle.hpp>

#include <algorithm>
#include <iterator>

FALX_BEGIN_NAMESPACE

namespace property::buffer {
struct use_host_ptr : detail::property_tag<detail::property_key::use_host_ptr> {};
} // namespace property::buffer

namespace detail {

template <class Container>
using element_of = std::remove_pointer_t<decltype(std::data(std::declval<Container &>()))>;
template <class Iterator> using iterator_value = typename std::iterator_traits<Iterator>::value_type;

template <class T> inline constexpr bool is_shared_pointer = false;
template <class T> inline constexpr bool is_shared_pointer<std::shared_ptr<T>> = true;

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
      : buffer(detail::host_data{data, !std::is_const_v<T>, {}}, size, allocator, properties) {}

  template <class U, FALX_REQUIRES(is_element<U>)>
  buffer(const U *data, const extent &size, const property_list &properties = {})
      : buffer(data, size, Allocator(), properties) {}
  template <class U, FALX_REQUIRES(is_element<U>)>
  buffer(const U *data, const extent &size, Allocator allocator, const property_list &properties = {})
      : buffer(detail::host_data{data, false, {}}, size, allocator, properties) {}

  template <class U, FALX_REQUIRES(is_element<std::remove_extent_t<U>>)>
  buffer(const std::shared_ptr<U> &data, const extent &size, const property_list &properties = {})
      : buffer(data, size, Allocator(), properties) {}
  template <class U, FALX_REQUIRES(is_element<std::remove_extent_t<U>>)>
  buffer(const std::shared_ptr<U> &data, const extent &size, Allocator allocator,
         const property_list &properties = {})
      : buffer(detail::host_data{data.get(), !std::is_const_v<T> && !std::is_const_v<U>, data}, size,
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
    if constexpr (std::is_null_pointer_v<Destination>)
      set_destination(nullptr);
    else if constexpr (detail::is_shared_pointer<Destination>)
      set_final_data(typename Destination::weak_type(destination));
    else
      set_destination([destination, count = size()](const void *contents) {
        write_to(destination, static_cast<const T *>(contents), count);
      });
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

  friend bool operator==(const buffer &left, const buffer &right) { return left.state_ == right.state_; }
  friend bool operator!=(const buffer &left, const buffer &right) { return !(left == right); }

private:
  friend detail::internals;
  using copied_element =
      std::conditional_t<std::is_same_v<element, bool>, unsigned char, element>; // no vector<bool>

  buffer(detail::host_data initial, const extent &size, Allocator allocator, const property_list &properties)
      : buffer_handle({sizeof(T), size, size, id<Dimensions>()}, alignof(T), std::move(initial), properties),
        range_(size), allocator_(allocator) {}
  buffer(const std::shared_ptr<std::vector<copied_element>> &copy, Allocator allocator,
         const property_list &properties)
      : buffer(detail::host_data{copy->data(), true, copy}, extent(copy->size()), allocator, properties) {}
  buffer(const buffer_handle &same_bytes, const extent &size, Allocator allocator)
      : buffer_handle(same_bytes), range_(size), allocator_(allocator) {}

  template <class Output> static void write_to(Output destination, const T *contents, std::size_t count) {
    if constexpr (std::is_pointer_v<Output>)
      if (!destination || destination == contents) return;
    std::copy(contents, contents + count, destination);
  }
  template <class U>
  static void write_to(const std::weak_ptr<U> &destination, const T *contents, std::size_t count) {
    write_to(destination.lock().get(), contents, count);
  }

  extent range_;
  Allocator allocator_;
};

template <class Iterator, class = detail::iterator_value<Iterator>>
buffer(Iterator, Iterator, const property_list & = {}) -> buffer<detail::iterator_value<Iterator>>;
template <class Iterator, class Allocator, class = typename Allocator::value_type>
buffer(Iterator, Iterator, Allocator, const property_list & = {})
    -> buffer<detail::iterator_value<Iterator>, 1, Allocator>;
template <class T, int D> buffer(const T *, const range<D> &, const property_list & = {}) -> buffer<T, D>;
template <class T, int D, class Allocator, class = typename Allocator::value_type>
buffer(const T *, const range<D> &, Allocator, const property_list & = {}) -> buffer<T, D, Allocator>;
template <class Container, class = detail::element_of<Container>>
buffer(Container &, const property_list & = {}) -> buffer<typename Container::value_type>;
template <class Container, class Allocator, class = detail::element_of<Container>,
          class = typename Allocator::value_type>
buffer(Container &, Allocator, const property_list & = {})
    -> buffer<typename Container::value_type, 1, Allocator>;

template <class T, int D, class A>
struct is_property_of<property::buffer::use_host_ptr, buffer<T, D, A>> : std::true_type {};

FALX_END_NAMESPACE

template <class T, int D, class A> struct std::hash<sycl::buffer<T, D, A>> : sycl::detail::hash_by_state {};
