// DPC++'s and AdaptiveCpp's properties of queues.
#pragma once

#include <sycl/queue.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::property::queue {
struct priority_normal : sycl::detail::property_tag<sycl::detail::property_key::priority_normal> {};
struct priority_low : sycl::detail::property_tag<sycl::detail::property_key::priority_low> {};
struct priority_high : sycl::detail::property_tag<sycl::detail::property_key::priority_high> {};
struct discard_events : sycl::detail::property_tag<sycl::detail::property_key::discard_events> {};
} // namespace ext::oneapi::property::queue

// Hints for Level Zero.
namespace ext::intel::property::queue {
struct immediate_command_list
    : sycl::detail::property_tag<sycl::detail::property_key::immediate_command_list> {};
struct no_immediate_command_list
    : sycl::detail::property_tag<sycl::detail::property_key::no_immediate_command_list> {};
} // namespace ext::intel::property::queue

// Events cost nothing until they are used, so this changes nothing.
namespace property::queue {
struct AdaptiveCpp_coarse_grained_events : detail::property_tag<detail::property_key::coarse_grained_events> {
};
using hipSYCL_coarse_grained_events = AdaptiveCpp_coarse_grained_events;
} // namespace property::queue
namespace property::command_group {
using queue::AdaptiveCpp_coarse_grained_events, queue::hipSYCL_coarse_grained_events;
} // namespace property::command_group
template <>
struct is_property_of<property::queue::AdaptiveCpp_coarse_grained_events, queue> : std::true_type {};

#define FALX_OF_QUEUE(vendor, name)                                                                          \
  template <> struct is_property_of<ext::vendor::property::queue::name, queue> : std::true_type {};
FALX_OF_QUEUE(oneapi, priority_normal)
FALX_OF_QUEUE(oneapi, priority_low)
FALX_OF_QUEUE(oneapi, priority_high)
FALX_OF_QUEUE(oneapi, discard_events)
FALX_OF_QUEUE(intel, immediate_command_list)
FALX_OF_QUEUE(intel, no_immediate_command_list)
#undef FALX_OF_QUEUE

FALX_END_NAMESPACE
