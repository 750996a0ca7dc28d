// What accessor and host_accessor share: the view of a buffer, and the many forms of their constructors.
#pragma once

#include <sycl/buffer.hpp>
#include <sycl/detail/accessor_handle.hpp>
#include <sycl/detail/element_access.hpp>

FALX_BEGIN_NAMESPACE

namespace property {
struct no_init : detail::property_tag<detail::property_key::no_init> {};
} // namespace property
inline constexpr property::no_init no_init;

namespace detail {

namespace bases {
template <int D> class FALX_ANNOTATE("falx.buffer_accessor") buffer_view : public accessor_handle {
public:
  static constexpr bool contiguous = false;

  buffer_view() = default;
  buffer_view(const buffer_handle &source, std::size_t element_size, range<D> whole, range<D> part,
              id<D> start, access_mode mode, target where, handler *group, const property_list &properties)
      : accessor_handle(source, {element_size, whole, part, start}, mode, where, group, properties),
        whole_(whole), part_(part), start_(start) {}

  range<D> get_range() const { return part_; }
  id<D> get_offset() const { return start_; }

protected:
  void *first() const { return address(); }
  range<D> memory_range() const { return whole_; }

private:
  range<D> whole_, part_;
  id<D> start_;
};
} // namespace bases

// The mode and target that constructor arguments ask for through a tag.
template <class T, class... Arguments> struct tagged {
  static constexpr access_mode mode = default_mode<T>;
  static constexpr target where = target::device;
};
template <class T, class First, class... Rest> struct tagged<T, First, Rest...> : tagged<T, Rest...> {};
template <class T, access_mode Mode, class... Rest> struct tagged<T, mode_tag_t<Mode>, Rest...> : tagged<T> {
  static constexpr access_mode mode = Mode;
};
template <class T, access_mode Mode, target Target, class... Rest>
struct tagged<T, mode_target_tag_t<Mode, Target>, Rest...> {
  static constexpr access_mode mode = Mode;
  static constexpr target where = Target;
};

// The tag argument of a constructor, which must agree with the accessor's type.
template <access_mode Mode, target Target> struct matching_tag {
  matching_tag(mode_tag_t<Mode>) {}
  matching_tag(mode_target_tag_t<Mode, Target>) {}
};

namespace bases {
template <class T, int Dimensions, access_mode Mode, target Target>
class buffer_access
    : public element_access<buffer_view<Dimensions == 0 ? 1 : Dimensions>,
                            std::conditional_t<Mode == access_mode::read, const T, T>, Dimensions,
                            reference_for<std::conditional_t<Mode == access_mode::read, const T, T>, Mode,
                                          access::address_space::global_space>> {
  static_assert(!std::is_const_v<T> || Mode == access_mode::read,
                "an accessor to const elements can only read");
  using base = typename buffer_access::element_access;

protected:
  using base::rank;
  using tag = matching_tag<Mode, Target>;
  template <class U>
  static constexpr bool views =
      std::is_same_v<const U, const T> && (!std::is_const_v<U> || Mode == access_mode::read);

  buffer_access() = default;
  explicit buffer_access(const buffer_view<rank> &other) : base(other) {}
  template <class Buffer>
  buffer_access(Buffer &source, handler *group, range<rank> part, id<rank> start,
                const property_list &properties)
      : base(source, sizeof(T), source.get_range(), part, start, Mode, Target, group, properties) {}

  template <class Buffer> static range<rank> all_of(const Buffer &source) {
    if constexpr (Dimensions == 0)
      return source.size() == 0 ? 0 : 1;
    else
      return source.get_range();
  }

  // The start of the buffer, whatever the accessor's offset.
  typename base::value_type *origin() const {
    return this->data() - linearize(this->get_offset(), this->memory_range());
  }
};
} // namespace bases

} // namespace detail

FALX_END_NAMESPACE

// The six constructors that follow the given parameters with an optional range, offset and tag.
#define FALX_ACCESSOR_CONSTRUCTORS(name, group, ...)                                                         \
  FALX_ACCESSOR_CONSTRUCTOR(name, (group, base::all_of(source), {}), __VA_ARGS__)                            \
  FALX_ACCESSOR_CONSTRUCTOR(name, (group, part, {}), __VA_ARGS__, range<base::rank> part)                    \
  FALX_ACCESSOR_CONSTRUCTOR(name, (group, part, start), __VA_ARGS__, range<base::rank> part,                 \
                            id<base::rank> start)
#define FALX_ACCESSOR_CONSTRUCTOR(name, arguments, ...)                                                      \
  template <class U, class A, FALX_REQUIRES(base::template views<U>)>                                        \
  name(__VA_ARGS__, const property_list &properties = {})                                                    \
      : base(source, FALX_UNWRAP arguments, properties) {}                                                   \
  template <class U, class A, FALX_REQUIRES(base::template views<U>)>                                        \
  name(__VA_ARGS__, typename base::tag, const property_list &properties = {})                                \
      : base(source, FALX_UNWRAP arguments, properties) {}
