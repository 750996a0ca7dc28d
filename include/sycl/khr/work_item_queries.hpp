// sycl_khr_work_item_queries.
#pragma once

#include <sycl/nd_item.hpp>

FALX_BEGIN_NAMESPACE

namespace khr {

template <int Dimensions> nd_item<Dimensions> this_nd_item() {
  return detail::internals::make<nd_item<Dimensions>>(nullptr);
}
template <int Dimensions> group<Dimensions> this_group() { return this_nd_item<Dimensions>().get_group(); }
inline sycl::sub_group this_sub_group() { return detail::internals::make<sycl::sub_group>(nullptr); }

} // namespace khr

FALX_END_NAMESPACE
