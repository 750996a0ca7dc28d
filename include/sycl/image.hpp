// Images. Their texels are in a buffer of bytes, and kernels convert and filter them.
#pragma once

#include <sycl/buffer.hpp>
#include <sycl/detail/texels.hpp>

FALX_BEGIN_NAMESPACE

using image_allocator = std::allocator<std::byte>;

enum class image_target { device, host_task };

template <class T, int Dimensions, access_mode Mode, image_target Target = image_target::device>
class unsampled_image_accessor;
template <class T, int Dimensions = 1, access_mode Mode = detail::default_mode<T>>
class host_unsampled_image_accessor;
template <class T, int Dimensions, image_target Target = image_target::device> class sampled_image_accessor;
template <class T, int Dimensions> class host_sampled_image_accessor;

namespace detail {

// The pitch argument, which an image of one dimension does not have.
struct no_pitch {
  explicit no_pitch() = default;
};
template <int D> using pitch_for = std::conditional_t<D == 1, no_pitch, range<D == 3 ? 2 : 1>>;

namespace bases {
template <int D> class image_base : public buffer_handle {
public:
  range<D> get_range() const { return from_first<range<D>>(layout_.extent); }
  template <int E = D, FALX_REQUIRES(E > 1)> range<E - 1> get_pitch() const {
    return from_first<range<E - 1>>(layout_.stride + 1);
  }
  std::size_t size() const noexcept { return get_range().size(); }

  const image_layout &layout() const { return layout_; }

protected:
  image_base(const image_layout &layout, const host_data &initial, callback allocate,
             const property_list &properties)
      : buffer_handle({1, range<1>(layout.bytes()), range<1>(layout.bytes()), id<1>()}, 1, initial, allocate,
                      properties),
        layout_(layout) {}

  static image_layout describe(image_format format, const range<D> &size,
                               [[maybe_unused]] const pitch_for<D> &pitch) {
    image_layout layout{format};
    for (int d = 0; d < D; ++d) layout.extent[d] = size[d];
    if constexpr (D > 1)
      for (int d = 1; d < D; ++d) layout.stride[d] = pitch[d - 1];
    check(falx_image_complete(&layout));
    return layout;
  }

private:
  template <class Range> static Range from_first(const std::size_t *values) {
    Range result;
    for (int d = 0; d < Range::dimensions; ++d) result[d] = values[d];
    return result;
  }

  image_layout layout_;
};
} // namespace bases

template <class Property>
using is_image_property =
    std::bool_constant<is_one_of<Property, property::image::use_host_ptr, property::image::use_mutex,
                                 property::image::context_bound>>;

} // namespace detail

template <int Dimensions = 1, class Allocator = image_allocator>
class unsampled_image : public detail::image_base<Dimensions> {
  using base = detail::image_base<Dimensions>;
  using pitches = detail::pitch_for<Dimensions>;

public:
// The four constructors that follow the given parameters with an optional pitch and allocator.
#define FALX_CONSTRUCTORS(initial, ...)                                                                      \
  unsampled_image(__VA_ARGS__, const range<Dimensions> &size, const pitches &pitch, Allocator allocator,     \
                  const property_list &properties = {})                                                      \
      : base(base::describe(format, size, pitch), detail::host_data initial,                                 \
             detail::host_allocator_from(allocator), properties),                                            \
        allocator_(allocator) {}                                                                             \
  unsampled_image(__VA_ARGS__, const range<Dimensions> &size, const pitches &pitch,                          \
                  const property_list &properties = {})                                                      \
      : base(base::describe(format, size, pitch), detail::host_data initial,                                 \
             detail::host_allocator_from(Allocator()), properties) {}                                        \
  unsampled_image(__VA_ARGS__, const range<Dimensions> &size, Allocator allocator,                           \
                  const property_list &properties = {})                                                      \
      : base(base::describe(format, size, pitches()), detail::host_data initial,                             \
             detail::host_allocator_from(allocator), properties),                                            \
        allocator_(allocator) {}                                                                             \
  unsampled_image(__VA_ARGS__, const range<Dimensions> &size, const property_list &properties = {})          \
      : base(base::describe(format, size, pitches()), detail::host_data initial,                             \
             detail::host_allocator_from(Allocator()), properties) {}
  FALX_CONSTRUCTORS((), image_format format)
  FALX_CONSTRUCTORS((detail::host_data{data, true}), void *data, image_format format)
  FALX_CONSTRUCTORS((detail::host_data{data.get(), true, data}), const std::shared_ptr<void> &data,
                    image_format format)
#undef FALX_CONSTRUCTORS

  Allocator get_allocator() const { return allocator_; }

  template <class T, access_mode Mode = detail::default_mode<T>, image_target Target = image_target::device>
  unsampled_image_accessor<T, Dimensions, Mode, Target> get_access(handler &group,
                                                                   const property_list &properties = {}) {
    return {*this, group, properties};
  }
  template <class T, access_mode Mode = detail::default_mode<T>>
  host_unsampled_image_accessor<T, Dimensions, Mode> get_host_access(const property_list &properties = {}) {
    return {*this, properties};
  }

  template <class Destination = std::nullptr_t> void set_final_data(Destination destination = nullptr) {
    this->template write_finally_to<std::byte>(destination);
  }

  friend bool operator==(const unsampled_image &left, const unsampled_image &right) {
    return left.state_.get() == right.state_.get();
  }
  friend bool operator!=(const unsampled_image &left, const unsampled_image &right) {
    return !(left == right);
  }

private:
  Allocator allocator_;
};

template <int Dimensions = 1, class Allocator = image_allocator>
class sampled_image : public detail::image_base<Dimensions> {
  using base = detail::image_base<Dimensions>;
  using pitches = detail::pitch_for<Dimensions>;

public:
  sampled_image(const std::shared_ptr<const void> &data, image_format format, image_sampler sampler,
                const range<Dimensions> &size, const pitches &pitch, const property_list &properties = {})
      : base(base::describe(format, size, pitch), {data.get(), false, data},
             detail::host_allocator_from(Allocator()), properties),
        sampler_(sampler) {}
  sampled_image(const std::shared_ptr<const void> &data, image_format format, image_sampler sampler,
                const range<Dimensions> &size, const property_list &properties = {})
      : sampled_image(data, format, sampler, size, pitches(), properties) {}
  sampled_image(const void *data, image_format format, image_sampler sampler, const range<Dimensions> &size,
                const pitches &pitch, const property_list &properties = {})
      : sampled_image(std::shared_ptr<const void>(std::shared_ptr<void>(), data), format, sampler, size,
                      pitch, properties) {}
  sampled_image(const void *data, image_format format, image_sampler sampler, const range<Dimensions> &size,
                const property_list &properties = {})
      : sampled_image(data, format, sampler, size, pitches(), properties) {}

  template <class T, image_target Target = image_target::device>
  sampled_image_accessor<T, Dimensions, Target> get_access(handler &group,
                                                           const property_list &properties = {}) {
    return {*this, group, properties};
  }
  template <class T>
  host_sampled_image_accessor<T, Dimensions> get_host_access(const property_list &properties = {}) {
    return {*this, properties};
  }

  const image_sampler &sampler() const { return sampler_; }

  friend bool operator==(const sampled_image &left, const sampled_image &right) {
    return left.state_.get() == right.state_.get();
  }
  friend bool operator!=(const sampled_image &left, const sampled_image &right) { return !(left == right); }

private:
  image_sampler sampler_;
};

template <class Property, int D, class A>
struct is_property_of<Property, unsampled_image<D, A>> : detail::is_image_property<Property> {};
template <class Property, int D, class A>
struct is_property_of<Property, sampled_image<D, A>> : detail::is_image_property<Property> {};

FALX_END_NAMESPACE

template <int D, class A> struct std::hash<sycl::unsampled_image<D, A>> : sycl::detail::hash_by_state {};
template <int D, class A> struct std::hash<sycl::sampled_image<D, A>> : sycl::detail::hash_by_state {};
