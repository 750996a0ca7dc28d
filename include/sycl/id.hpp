// A point in an index space.
#pragma once

#include <sycl/range.hpp>

FALX_BEGIN_NAMESPACE

template <int Dimensions>
class id : public detail::index_array<id<Dimensions>, Dimensions>,
           public detail::scalar_conversion<id<Dimensions>, Dimensions> {
  using base = detail::index_array<id, Dimensions>;

public:
  constexpr id() noexcept : base(0) {}
  template <int D = Dimensions, FALX_REQUIRES(D == 1)>
  constexpr id(std::size_t index) noexcept : base(index) {}
  template <int D = Dimensions, FALX_REQUIRES(D == 2)>
  constexpr id(std::size_t index0, std::size_t index1) noexcept : base(index0, index1) {}
  template <int D = Dimensions, FALX_REQUIRES(D == 3)>
  constexpr id(std::size_t index0, std::size_t index1, std::size_t index2) noexcept
      : base(index0, index1, index2) {}
  constexpr id(const range<Dimensions> &extent) noexcept : base(0) {
    for (int d = 0; d < Dimensions; ++d) (*this)[d] = extent[d];
  }
  template <bool WithOffset>
  constexpr id(const item<Dimensions, WithOffset> &point) noexcept : id(point.get_id()) {}
};

id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

namespace detail {

template <int D> constexpr std::size_t linearize(const id<D> &point, const range<D> &extent) {
  if constexpr (D == 1)
    return point[0];
  else if constexpr (D == 2)
    return point[0] * extent[1] + point[1];
  else
    return (point[0] * extent[1] + point[1]) * extent[2] + point[2];
}

template <int D> constexpr id<D> delinearize(std::size_t index, const range<D> &extent) {
  id<D> point;
  for (int d = D - 1; d > 0; index /= extent[d--]) point[d] = index % extent[d];
  point[0] = index;
  return point;
}

} // namespace detail

FALX_END_NAMESPACE
