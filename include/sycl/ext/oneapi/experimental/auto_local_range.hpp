// A local range that leaves the choice to the runtime.
#pragma once

#include <sycl/detail/boundary.hpp>
#include <sycl/range.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::experimental {

template <int Dimensions> range<Dimensions> auto_range() {
  range<Dimensions> local;
  for (int dimension = 0; dimension < Dimensions; ++dimension)
    local[dimension] = sycl::detail::automatic_group_size;
  return local;
}

} // namespace ext::oneapi::experimental

FALX_END_NAMESPACE
