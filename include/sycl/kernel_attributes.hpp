// The compiler plugin passes the arguments of each kernel attribute to the function of its name.
#pragma once

#include <sycl/aspect.hpp>

#include <falx/kernel_abi.hpp>

FALX_BEGIN_NAMESPACE

namespace detail::attributes {

template <class... Sizes> constexpr falx::attribute_value reqd_work_group_size(Sizes... sizes) {
  static_assert(sizeof...(Sizes) >= 1 && sizeof...(Sizes) <= 3,
                "a work-group size has one to three dimensions");
  static_assert((!std::is_floating_point_v<Sizes> && ...), "the size must be an integer");
  return {((sizes > 0) && ...) ? sizeof...(Sizes) : ~uint64_t{}, {static_cast<uint64_t>(sizes)...}};
}

template <class... Sizes> constexpr falx::attribute_value work_group_size_hint(Sizes... sizes) {
  return reqd_work_group_size(sizes...);
}

template <class Size> constexpr falx::attribute_value reqd_sub_group_size(Size size) {
  return reqd_work_group_size(size);
}

template <class... Aspects> constexpr falx::attribute_value device_has(Aspects... aspects) {
  static_assert((std::is_same_v<Aspects, aspect> && ...), "device_has takes values of sycl::aspect");
  constexpr aspect all[] = {
#define FALX_ASPECT(name) aspect::name,
      FALX_ASPECTS(FALX_ASPECT)
#undef FALX_ASPECT
  };
  const bool valid = ((static_cast<unsigned>(aspects) < sizeof all / sizeof *all) && ...);
  falx::attribute_value value{valid ? sizeof...(Aspects) : ~uint64_t{}, {}};
  static_assert(sizeof all / sizeof *all <= 8 * sizeof value.values);
  if (valid)
    ((value.values[static_cast<unsigned>(aspects) / 64] |= uint64_t{1}
                                                           << static_cast<unsigned>(aspects) % 64),
     ...);
  return value;
}

} // namespace detail::attributes

FALX_END_NAMESPACE
