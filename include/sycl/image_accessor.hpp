// Access to images, for kernels, host tasks and the host.
#pragma once

#include <sycl/detail/buffer_access.hpp>
#include <sycl/image.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {

namespace bases {
template <class Derived, class T, int D, access_mode Mode, target Target>
class FALX_ANNOTATE("falx.buffer_accessor") image_view : public accessor_handle {
  static_assert(T::size() == 4 && is_one_of<typename T::value_type, std::int32_t, std::uint32_t, float, half>,
                "an image is accessed as int4, uint4, float4 or half4");
  static_assert(!std::is_const_v<T> || Mode == access_mode::read,
                "an accessor to const texels can only read");

public:
  using value_type = std::conditional_t<Mode == access_mode::read, const T, T>;
  using reference = value_type &;
  using const_reference = const T &;

  std::size_t size() const noexcept { return layout_.extent[0] * layout_.extent[1] * layout_.extent[2]; }

  friend bool operator==(const Derived &left, const Derived &right) {
    return left.slot().host_state == right.slot().host_state;
  }
  friend bool operator!=(const Derived &left, const Derived &right) { return !(left == right); }

protected:
  using colour = std::remove_const_t<T>;

  image_view(const image_base<D> &source, handler *group, const property_list &properties)
      : accessor_handle(source, {1, range<1>(source.byte_size()), range<1>(source.byte_size()), id<1>()},
                        Mode, Target, group, properties),
        layout_(source.layout()) {
    describe_image(layout_, D);
  }
  image_view(const accessor_handle &other, const image_layout &layout)
      : accessor_handle(other), layout_(layout) {}

  texels contents() const { return {static_cast<char *>(address()), layout_}; }

  template <class Part, class Coordinates>
  static Part coordinate(const Coordinates &coordinates, int dimension) {
    if constexpr (D == 1)
      return dimension == 0 ? static_cast<Part>(coordinates) : 0;
    else
      return dimension < D ? static_cast<Part>(coordinates[dimension]) : 0;
  }

  image_layout layout_;
};

template <class Derived, class T, int D, access_mode Mode, target Target>
class unsampled_view : public image_view<Derived, T, D, Mode, Target> {
  using base = typename unsampled_view::image_view;
  template <class, class, int, access_mode, target> friend class unsampled_view;

public:
  template <class Coordinates, access_mode M = Mode, FALX_REQUIRES(M != access_mode::write)>
  typename base::colour read(const Coordinates &at) const noexcept {
    return this->contents().template read<typename base::colour>({index(at, 0), index(at, 1), index(at, 2)});
  }
  template <class Coordinates, access_mode M = Mode, FALX_REQUIRES(M != access_mode::read)>
  void write(const Coordinates &at, const T &colour) const {
    this->contents().write({index(at, 0), index(at, 1), index(at, 2)}, colour);
  }

protected:
  using base::base;
  template <class Other, class U>
  explicit unsampled_view(const unsampled_view<Other, U, D, Mode, Target> &other)
      : base(other, other.layout_) {}

private:
  template <class Coordinates> static int index(const Coordinates &at, int dimension) {
    return base::template coordinate<int>(at, dimension);
  }
};

template <class Derived, class T, int D, target Target>
class sampled_view : public image_view<Derived, T, D, access_mode::read, Target> {
  using base = typename sampled_view::image_view;
  template <class, class, int, target> friend class sampled_view;

public:
  template <class Coordinates> typename base::colour read(const Coordinates &at) const noexcept {
    const auto part = [&](int dimension) { return base::template coordinate<float>(at, dimension); };
    return this->contents().template sample<typename base::colour, D>({part(0), part(1), part(2)}, sampler_);
  }

protected:
  template <class A>
  sampled_view(const sampled_image<D, A> &source, handler *group, const property_list &properties)
      : base(source, group, properties), sampler_(source.sampler()) {}
  template <class Other, class U>
  explicit sampled_view(const sampled_view<Other, U, D, Target> &other)
      : base(other, other.layout_), sampler_(other.sampler_) {}

private:
  image_sampler sampler_;
};
} // namespace bases

constexpr target target_of(image_target where) {
  return where == image_target::device ? target::device : target::host_task;
}

} // namespace detail

// Read-only accessors that differ in the constness of their type convert to each other.
#define FALX_SAME_TEXELS template <class U, FALX_REQUIRES(std::is_same_v<const U, const T>)>

template <class T, int Dimensions, access_mode Mode, image_target Target>
class unsampled_image_accessor
    : public detail::unsampled_view<unsampled_image_accessor<T, Dimensions, Mode, Target>, T, Dimensions,
                                    Mode, detail::target_of(Target)> {
  using base = typename unsampled_image_accessor::unsampled_view;

public:
  template <class A>
  unsampled_image_accessor(unsampled_image<Dimensions, A> &source, handler &group,
                           const property_list &properties = {})
      : base(source, &group, properties) {}
  FALX_SAME_TEXELS
  unsampled_image_accessor(const unsampled_image_accessor<U, Dimensions, Mode, Target> &other)
      : base(other) {}
};

template <class T, int Dimensions, access_mode Mode>
class host_unsampled_image_accessor
    : public detail::unsampled_view<host_unsampled_image_accessor<T, Dimensions, Mode>, T, Dimensions, Mode,
                                    target::host_buffer> {
  using base = typename host_unsampled_image_accessor::unsampled_view;

public:
  template <class A>
  host_unsampled_image_accessor(unsampled_image<Dimensions, A> &source, const property_list &properties = {})
      : base(source, nullptr, properties) {}
  FALX_SAME_TEXELS
  host_unsampled_image_accessor(const host_unsampled_image_accessor<U, Dimensions, Mode> &other)
      : base(other) {}
};

template <class T, int Dimensions, image_target Target>
class sampled_image_accessor : public detail::sampled_view<sampled_image_accessor<T, Dimensions, Target>, T,
                                                           Dimensions, detail::target_of(Target)> {
  using base = typename sampled_image_accessor::sampled_view;

public:
  template <class A>
  sampled_image_accessor(sampled_image<Dimensions, A> &source, handler &group,
                         const property_list &properties = {})
      : base(source, &group, properties) {}
  FALX_SAME_TEXELS sampled_image_accessor(const sampled_image_accessor<U, Dimensions, Target> &other)
      : base(other) {}
};

template <class T, int Dimensions>
class host_sampled_image_accessor : public detail::sampled_view<host_sampled_image_accessor<T, Dimensions>, T,
                                                                Dimensions, target::host_buffer> {
  using base = typename host_sampled_image_accessor::sampled_view;

public:
  template <class A>
  host_sampled_image_accessor(sampled_image<Dimensions, A> &source, const property_list &properties = {})
      : base(source, nullptr, properties) {}
  FALX_SAME_TEXELS host_sampled_image_accessor(const host_sampled_image_accessor<U, Dimensions> &other)
      : base(other) {}
};

#undef FALX_SAME_TEXELS

template <class T, int D, access_mode M, image_target Target>
struct is_property_of<property::no_init, unsampled_image_accessor<T, D, M, Target>> : std::true_type {};
template <class T, int D, access_mode M>
struct is_property_of<property::no_init, host_unsampled_image_accessor<T, D, M>> : std::true_type {};

FALX_END_NAMESPACE

template <class T, int D, sycl::access_mode M, sycl::image_target Target>
struct std::hash<sycl::unsampled_image_accessor<T, D, M, Target>> : sycl::detail::hash_by_slot {};
template <class T, int D, sycl::access_mode M>
struct std::hash<sycl::host_unsampled_image_accessor<T, D, M>> : sycl::detail::hash_by_slot {};
template <class T, int D, sycl::image_target Target>
struct std::hash<sycl::sampled_image_accessor<T, D, Target>> : sycl::detail::hash_by_slot {};
template <class T, int D>
struct std::hash<sycl::host_sampled_image_accessor<T, D>> : sycl::detail::hash_by_slot {};
