// The extent of an index space or a buffer.
#pragma once

#include <sycl/detail/index_array.hpp>

FALX_BEGIN_NAMESPACE

template <int Dimensions> class range : public detail::index_array<range<Dimensions>, Dimensions> {
  using base = detail::index_array<range, Dimensions>;

public:
  constexpr range() noexcept : base(0) {}
  template <int D = Dimensions, FALX_REQUIRES(D == 1)>
  constexpr range(std::size_t size) noexcept : base(size) {}
  template <int D = Dimensions, FALX_REQUIRES(D == 2)>
  constexpr range(std::size_t size0, std::size_t size1) noexcept : base(size0, size1) {}
  template <int D = Dimensions, FALX_REQUIRES(D == 3)>
  constexpr range(std::size_t size0, std::size_t size1, std::size_t size2) noexcept
      : base(size0, size1, size2) {}

  constexpr std::size_t size() const noexcept {
    std::size_t product = 1;
    for (int d = 0; d < Dimensions; ++d) product *= (*this)[d];
    return product;
  }
};

range(std::size_t) -> range<1>;
range(std::size_t, std::size_t) -> range<2>;
range(std::size_t, std::size_t, std::size_t) -> range<3>;

FALX_END_NAMESPACE
