// sycl_khr_max_work_group_queries.
#pragma once

#include <sycl/info.hpp>

FALX_BEGIN_NAMESPACE

namespace khr::info::device {

using described = sycl::device;
template <int Dimensions = 3> struct max_work_group_range {
  FALX_DESCRIPTOR_MEMBERS(max_work_group_range, range<Dimensions>)
};
FALX_DESCRIPTOR(max_work_group_range_size, std::size_t)

} // namespace khr::info::device

FALX_END_NAMESPACE
