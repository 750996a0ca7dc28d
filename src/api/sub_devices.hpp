// How a device can be split, and how it was.
#pragma once

#include "api/device.hpp"

namespace falx::api {

// 0 if it cannot be split.
uint32_t most_sub_devices(const runtime::device &subject);
std::vector<sycl::info::partition_property> partitions_of(const runtime::device &subject);
std::vector<sycl::info::partition_affinity_domain> domains_of(const runtime::device &subject);

sycl::info::partition_property partition_that_made(const runtime::device &subject);
sycl::info::partition_affinity_domain domain_that_made(const runtime::device &subject);

} // namespace falx::api
