#include "api/sub_devices.hpp"

namespace falx::api {
namespace {

using runtime::partition;
using sycl::info::partition_affinity_domain;
using sycl::info::partition_property;

// SYCL's enumerations start with a value for "none".
template <class Public, class Internal> Public after_none(Internal value) {
  return static_cast<Public>(static_cast<int>(value) + 1);
}

size_t units_to_split(const runtime::device &subject) {
  const size_t units = most_sub_devices(subject);
  if (units == 0)
    fail(error_kind::feature_not_supported, subject.label(), " cannot be split into sub-devices.");
  return units;
}

partition equal_parts(const runtime::device &subject, size_t count) {
  const size_t units = units_to_split(subject);
  if (count == 0 || count > units)
    fail(error_kind::invalid, "sub-devices of ", count, " compute units cannot be made from the ", units,
         " of ", subject.label(), ".");
  return {partition::method::equally, std::vector(units / count, count)};
}

partition counted_parts(const runtime::device &subject, std::vector<size_t> counts) {
  const size_t units = units_to_split(subject);
  std::erase(counts, 0);
  size_t total = 0;
  for (const size_t count : counts) total = __builtin_elementwise_add_sat(total, count);
  if (total > units)
    fail(error_kind::invalid, "the sub-devices need ", total, " compute units, and ", subject.label(),
         " has ", units, ".");
  return {partition::method::by_counts, std::move(counts)};
}

partition parts_by_domain(const runtime::device &subject, partition_affinity_domain domain) {
  const std::vector domains = domains_of(subject);
  if (std::ranges::count(domains, domain) == 0)
    fail(error_kind::feature_not_supported, subject.label(),
         " does not span several affinity domains of that kind. info::device::partition_affinity_domains "
         "lists those that it does.");
  if (domain == partition_affinity_domain::next_partitionable) domain = domains.front();
  return {partition::method::by_affinity, {}, static_cast<affinity_domain>(static_cast<int>(domain) - 1)};
}

} // namespace

uint32_t most_sub_devices(const runtime::device &subject) {
  return subject.usable() && subject.engine().can_split() ? subject.facts().compute_units : 0;
}

std::vector<partition_affinity_domain> domains_of(const runtime::device &subject) {
  std::vector<partition_affinity_domain> domains;
  if (most_sub_devices(subject) == 0) return domains;
  for (const affinity_domain each : subject.engine().affinity_domains())
    domains.push_back(after_none<partition_affinity_domain>(each));
  if (!domains.empty()) domains.push_back(partition_affinity_domain::next_partitionable);
  return domains;
}

std::vector<partition_property> partitions_of(const runtime::device &subject) {
  using enum partition_property;
  if (most_sub_devices(subject) == 0) return {};
  if (domains_of(subject).empty()) return {partition_equally, partition_by_counts};
  return {partition_equally, partition_by_counts, partition_by_affinity_domain};
}

partition_property partition_that_made(const runtime::device &subject) {
  return subject.parent() ? after_none<partition_property>(subject.origin().how)
                          : partition_property::no_partition;
}

partition_affinity_domain domain_that_made(const runtime::device &subject) {
  return partition_that_made(subject) == partition_property::partition_by_affinity_domain
             ? after_none<partition_affinity_domain>(subject.origin().domain)
             : partition_affinity_domain::not_applicable;
}

extern "C" reply falx_device_split(raw_handle device, partition_property how, const size_t *counts,
                                   size_t count, partition_affinity_domain domain) {
  return guarded([&] {
    runtime::device &whole = device_in(device);
    if (how == partition_property::partition_equally)
      return reply_with_devices(whole.split(equal_parts(whole, *counts)));
    return reply_with_devices(whole.split(how == partition_property::partition_by_counts
                                              ? counted_parts(whole, {counts, counts + count})
                                              : parts_by_domain(whole, domain)));
  });
}

} // namespace falx::api
