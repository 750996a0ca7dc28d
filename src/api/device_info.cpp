// Answers the info::device queries from a device's facts.
#include "api/state.hpp"

#include <sycl/ext/device_identity.hpp>

#include <algorithm>

FALX_BEGIN_NAMESPACE
namespace {

using namespace falx::api;

std::vector<aspect> aspects_of(const device &subject) {
#define FALX_ASPECT(name) aspect::name,
  std::vector<aspect> aspects = {FALX_ASPECTS(FALX_ASPECT)};
  std::erase_if(aspects, [&](aspect each) { return !subject.has(each); });
  return aspects;
}

info::device_type type_of(const device &subject) {
  if (subject.is_cpu()) return info::device_type::cpu;
  return subject.is_gpu() ? info::device_type::gpu : info::device_type::accelerator;
}

template <class T> std::uint32_t lanes(const falx::device_facts &facts) {
  return std::max<std::uint32_t>(1, facts.vector_bytes / sizeof(T));
}

std::vector<memory_order> all_orders() {
  return {memory_order::relaxed, memory_order::acquire, memory_order::release, memory_order::acq_rel,
          memory_order::seq_cst};
}

std::vector<memory_scope> all_scopes() {
  return {memory_scope::work_item, memory_scope::sub_group, memory_scope::work_group, memory_scope::device,
          memory_scope::system};
}

std::vector<info::fp_config> ieee_arithmetic() {
  using enum info::fp_config;
  return {denorm, inf_nan, round_to_nearest, round_to_zero, round_to_inf, fma, correctly_rounded_divide_sqrt};
}

bool can_split(const device &subject) {
  return state_of(subject).usable() && state_of(subject).engine().can_split();
}

// SYCL's enumerations start with a value for "none".
template <class Public, class Internal> Public after_none(Internal value) {
  return static_cast<Public>(static_cast<int>(value) + 1);
}

std::vector<info::partition_affinity_domain> domains_of(const device &subject) {
  std::vector<info::partition_affinity_domain> domains;
  if (!can_split(subject)) return domains;
  for (const falx::affinity_domain each :
       translating([&] { return state_of(subject).engine().affinity_domains(); }))
    domains.push_back(after_none<info::partition_affinity_domain>(each));
  if (!domains.empty()) domains.push_back(info::partition_affinity_domain::next_partitionable);
  return domains;
}

std::vector<info::partition_property> partitions_of(const device &subject) {
  using enum info::partition_property;
  if (!can_split(subject)) return {};
  if (domains_of(subject).empty()) return {partition_equally, partition_by_counts};
  return {partition_equally, partition_by_counts, partition_by_affinity_domain};
}

device parent_of(const device &subject) {
  if (!state_of(subject).parent())
    raise(falx::error_kind::invalid, state_of(subject).label(), " is not a sub-device, so it has no parent.");
  return handle_of(*state_of(subject).parent());
}

#define FALX_ANSWER(name, ...)                                                                               \
  info::device::name::return_type answer(info::device::name, [[maybe_unused]] const device &subject,         \
                                         [[maybe_unused]] const falx::device_facts &facts) {                 \
    return __VA_ARGS__;                                                                                      \
  }
#define FALX_VECTOR_WIDTH(name, value)                                                                       \
  FALX_ANSWER(preferred_vector_width_##name, value)                                                          \
  FALX_ANSWER(native_vector_width_##name, value)

FALX_ANSWER(name, facts.name)
FALX_ANSWER(vendor, facts.vendor)
FALX_ANSWER(vendor_id, facts.vendor_id)
FALX_ANSWER(version, facts.version)
FALX_ANSWER(driver_version, facts.driver_version)
FALX_ANSWER(backend_version, facts.version)
FALX_ANSWER(profile, "FULL_PROFILE")
FALX_ANSWER(device_type, type_of(subject))
FALX_ANSWER(platform, subject.get_platform())
FALX_ANSWER(is_available, state_of(subject).usable())
FALX_ANSWER(aspects, aspects_of(subject))
FALX_ANSWER(extensions, {})
FALX_ANSWER(max_compute_units, facts.compute_units)
FALX_ANSWER(max_clock_frequency, facts.megahertz)
FALX_ANSWER(max_work_item_dimensions, 3)
FALX_ANSWER(max_work_group_size, facts.max_group_size)
FALX_ANSWER(max_num_sub_groups, facts.sub_group_size ? facts.max_group_size / facts.sub_group_size : 0)
FALX_ANSWER(sub_group_sizes, std::vector<std::size_t>(facts.sub_group_size ? 1 : 0, facts.sub_group_size))
FALX_VECTOR_WIDTH(char, lanes<char>(facts))
FALX_VECTOR_WIDTH(short, lanes<short>(facts))
FALX_VECTOR_WIDTH(int, lanes<int>(facts))
FALX_VECTOR_WIDTH(long, lanes<long>(facts))
FALX_VECTOR_WIDTH(long_long, lanes<long long>(facts))
FALX_VECTOR_WIDTH(float, lanes<float>(facts))
FALX_VECTOR_WIDTH(double, lanes<double>(facts))
FALX_VECTOR_WIDTH(half, 0)
FALX_ANSWER(half_fp_config, {})
FALX_ANSWER(single_fp_config, ieee_arithmetic())
FALX_ANSWER(double_fp_config, ieee_arithmetic())
FALX_ANSWER(address_bits, 64)
FALX_ANSWER(is_endian_little, true)
FALX_ANSWER(global_mem_size, facts.memory_bytes)
FALX_ANSWER(max_mem_alloc_size, facts.memory_bytes)
FALX_ANSWER(mem_base_addr_align, 8 * falx::allocation_alignment)
FALX_ANSWER(global_mem_cache_type, info::global_mem_cache_type::read_write)
FALX_ANSWER(global_mem_cache_line_size, facts.cache_line_bytes)
FALX_ANSWER(global_mem_cache_size, facts.cache_bytes)
FALX_ANSWER(local_mem_type, subject.is_cpu() ? info::local_mem_type::global : info::local_mem_type::local)
FALX_ANSWER(local_mem_size, facts.local_memory_bytes)
// Constant buffers are ordinary ones.
FALX_ANSWER(max_constant_buffer_size, facts.memory_bytes)
FALX_ANSWER(max_constant_args, facts.max_functor_bytes / 128)
FALX_ANSWER(max_parameter_size, facts.max_functor_bytes)
FALX_ANSWER(error_correction_support, facts.error_correction)
FALX_ANSWER(host_unified_memory, facts.uses_host_memory)
FALX_ANSWER(atomic_memory_order_capabilities, all_orders())
FALX_ANSWER(atomic_fence_order_capabilities, all_orders())
FALX_ANSWER(atomic_memory_scope_capabilities, all_scopes())
FALX_ANSWER(atomic_fence_scope_capabilities, all_scopes())
// Zero is the limit of a device without images.
FALX_ANSWER(image_support, subject.has(aspect::image))
FALX_ANSWER(max_read_image_args, 0)
FALX_ANSWER(max_write_image_args, 0)
FALX_ANSWER(image2d_max_width, 0)
FALX_ANSWER(image2d_max_height, 0)
FALX_ANSWER(image3d_max_width, 0)
FALX_ANSWER(image3d_max_height, 0)
FALX_ANSWER(image3d_max_depth, 0)
FALX_ANSWER(image_max_buffer_size, 0)
FALX_ANSWER(max_samplers, 0)
FALX_ANSWER(queue_profiling, subject.has(aspect::queue_profiling))
FALX_ANSWER(profiling_timer_resolution, facts.timer_resolution_ns)
FALX_ANSWER(is_compiler_available, subject.has(aspect::online_compiler))
FALX_ANSWER(is_linker_available, subject.has(aspect::online_linker))
FALX_ANSWER(built_in_kernels, {})
FALX_ANSWER(parent_device, parent_of(subject))
FALX_ANSWER(partition_max_sub_devices, can_split(subject) ? facts.compute_units : 0)
FALX_ANSWER(partition_properties, partitions_of(subject))
FALX_ANSWER(partition_affinity_domains, domains_of(subject))
FALX_ANSWER(partition_type_property,
            state_of(subject).parent() ? after_none<info::partition_property>(state_of(subject).origin().how)
                                       : info::partition_property::no_partition)
FALX_ANSWER(partition_type_affinity_domain,
            subject.get_info<info::device::partition_type_property>() ==
                    info::partition_property::partition_by_affinity_domain
                ? after_none<info::partition_affinity_domain>(state_of(subject).origin().domain)
                : info::partition_affinity_domain::not_applicable)

namespace identity = ext::falx::info::device;

[[noreturn]] void lacks(const device &subject, const char *what, const char *aspect_name) {
  raise(falx::error_kind::feature_not_supported, state_of(subject).label(), " does not report its ", what,
        ". Ask for aspect::", aspect_name, " first.");
}

falx::uuid answer(identity::uuid, const device &subject, const falx::device_facts &facts) {
  if (!facts.id) lacks(subject, "UUID", "ext_intel_device_info_uuid");
  return *facts.id;
}

std::string answer(identity::pci_address, const device &subject, const falx::device_facts &facts) {
  if (!facts.pci) lacks(subject, "PCI address", "ext_intel_pci_address");
  return spell(*facts.pci);
}

std::uint64_t answer(identity::free_memory, const device &subject, const falx::device_facts &) {
  if (!subject.has(aspect::ext_intel_free_memory)) lacks(subject, "free memory", "ext_intel_free_memory");
  return translating(state_of(subject).path().free_memory);
}

template <int D>
range<D> answer(info::device::max_work_item_sizes<D>, const device &, const falx::device_facts &facts) {
  const auto [x, y, z] = facts.max_group_extent;
  return detail::from_fastest<range<D>>(x, y, z);
}

} // namespace

template <class Descriptor> typename Descriptor::return_type device::get_info() const {
  return answer(Descriptor(), *this, state_of(*this).facts());
}

#define FALX_INSTANTIATE(name, type) template type device::get_info<info::device::name>() const;
FALX_DEVICE_INFO(FALX_INSTANTIATE)
FALX_INSTANTIATE(max_work_item_sizes<1>, range<1>)
FALX_INSTANTIATE(max_work_item_sizes<2>, range<2>)
FALX_INSTANTIATE(max_work_item_sizes<3>, range<3>)

template falx::uuid device::get_info<identity::uuid>() const;
template std::string device::get_info<identity::pci_address>() const;
template std::uint64_t device::get_info<identity::free_memory>() const;

FALX_END_NAMESPACE
