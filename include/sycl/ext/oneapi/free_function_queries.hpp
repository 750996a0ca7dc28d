// The running work-item, from anywhere in a kernel.
#pragma once

#include <sycl/item.hpp>
#include <sycl/khr/work_item_queries.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi {

namespace this_work_item {
template <int Dimensions> nd_item<Dimensions> get_nd_item() { return khr::this_nd_item<Dimensions>(); }
template <int Dimensions> group<Dimensions> get_work_group() { return khr::this_group<Dimensions>(); }
inline sycl::sub_group get_sub_group() { return khr::this_sub_group(); }
} // namespace this_work_item

namespace experimental {
using khr::this_group, khr::this_nd_item, khr::this_sub_group;

// These two serve range kernels as well.
template <int Dimensions> id<Dimensions> this_id() { return this_nd_item<Dimensions>().get_global_id(); }
template <int Dimensions> item<Dimensions, false> this_item() {
  return sycl::detail::internals::make<item<Dimensions, false>>(
      this_id<Dimensions>(), this_nd_item<Dimensions>().get_global_range(), id<Dimensions>());
}
} // namespace experimental

} // namespace ext::oneapi

FALX_END_NAMESPACE
