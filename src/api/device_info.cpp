// Answers the info::device queries from a device's facts.
#include "api/buffer_state.hpp"
#include "api/opencl/tasks.hpp"

#include <sycl/ext/device_info.hpp>
#include <sycl/khr/max_work_group_queries.hpp>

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

std::vector<memory_scope> scopes_of(const falx::device_facts &facts) {
  std::vector scopes = {memory_scope::work_item, memory_scope::sub_group, memory_scope::work_group,
                        memory_scope::device};
  if (facts.system_scope) scopes.push_back(memory_scope::system);
  return scopes;
}

std::vector<info::fp_config> ieee_arithmetic() {
  using enum info::fp_config;
  return {denorm, inf_nan, round_to_nearest, round_to_zero, round_to_inf, fma, correctly_rounded_divide_sqrt};
}

std::vector<info::fp_config> float_arithmetic(const falx::device_facts &facts) {
  std::vector<info::fp_config> config = ieee_arithmetic();
  if (!facts.float_subnormals) std::erase(config, info::fp_config::denorm);
  if (!facts.exact_float_division) std::erase(config, info::fp_config::correctly_rounded_divide_sqrt);
  return config;
}

std::vector<std::size_t> sub_group_sizes_of(const falx::device_facts &facts) {
  std::vector<std::size_t> sizes;
  for (std::size_t size = facts.sub_group_size; size > 0 && size >= facts.smallest_sub_group_size; size /= 2)
    sizes.insert(sizes.begin(), size);
  return sizes;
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

template <class T> T only_under_opencl(const device &subject, const char *name, T value) {
  if (subject.get_backend() != backend::opencl)
    raise(falx::error_kind::invalid, "info::device::", name, " is for OpenCL devices, and ",
          state_of(subject).label(), " is not one.");
  return value;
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
FALX_ANSWER(profile, only_under_opencl(subject, "profile", "FULL_PROFILE"))
FALX_ANSWER(device_type, type_of(subject))
FALX_ANSWER(platform, subject.get_platform())
FALX_ANSWER(is_available, state_of(subject).usable())
FALX_ANSWER(aspects, aspects_of(subject))
FALX_ANSWER(extensions, subject.get_backend() == backend::opencl ? cl::extensions_of(state_of(subject))
                                                                 : std::vector<std::string>())
FALX_ANSWER(max_compute_units, facts.compute_units)
FALX_ANSWER(max_clock_frequency, facts.megahertz)
FALX_ANSWER(max_work_item_dimensions, 3)
FALX_ANSWER(max_work_group_size, facts.max_group_size)
FALX_ANSWER(max_num_sub_groups,
            facts.sub_group_size ? facts.max_group_size / sub_group_sizes_of(facts).front() : 0)
FALX_ANSWER(sub_group_sizes, sub_group_sizes_of(facts))
FALX_VECTOR_WIDTH(char, lanes<char>(facts))
FALX_VECTOR_WIDTH(short, lanes<short>(facts))
FALX_VECTOR_WIDTH(int, lanes<int>(facts))
FALX_VECTOR_WIDTH(long, lanes<long>(facts))
FALX_VECTOR_WIDTH(long_long, lanes<long long>(facts))
FALX_VECTOR_WIDTH(float, lanes<float>(facts))
FALX_VECTOR_WIDTH(double, lanes<double>(facts))
FALX_VECTOR_WIDTH(half, subject.has(aspect::fp16) ? lanes<float>(facts) : 0)
FALX_ANSWER(half_fp_config, subject.has(aspect::fp16) ? ieee_arithmetic() : std::vector<info::fp_config>())
FALX_ANSWER(single_fp_config, float_arithmetic(facts))
FALX_ANSWER(double_fp_config, subject.has(aspect::fp64) ? ieee_arithmetic() : std::vector<info::fp_config>())
FALX_ANSWER(address_bits, 64)
FALX_ANSWER(is_endian_little, true)
FALX_ANSWER(global_mem_size, facts.memory_bytes)
FALX_ANSWER(max_mem_alloc_size, std::min(facts.memory_bytes, facts.largest_allocation))
FALX_ANSWER(mem_base_addr_align, 8 * sub_buffer_alignment)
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
FALX_ANSWER(atomic_memory_scope_capabilities, scopes_of(facts))
FALX_ANSWER(atomic_fence_scope_capabilities, scopes_of(facts))
// Images are buffers too.
FALX_ANSWER(image_support, subject.has(aspect::image))
FALX_ANSWER(max_read_image_args, facts.max_functor_bytes / 128)
FALX_ANSWER(max_write_image_args, facts.max_functor_bytes / 128)
FALX_ANSWER(max_samplers, facts.max_functor_bytes / 128)
#define FALX_IMAGE_EXTENT(name) FALX_ANSWER(name, subject.has(aspect::image) ? largest_image_extent : 0)
FALX_IMAGE_EXTENT(image2d_max_width)
FALX_IMAGE_EXTENT(image2d_max_height)
FALX_IMAGE_EXTENT(image3d_max_width)
FALX_IMAGE_EXTENT(image3d_max_height)
FALX_IMAGE_EXTENT(image3d_max_depth)
FALX_IMAGE_EXTENT(image_max_buffer_size)
FALX_ANSWER(queue_profiling, subject.has(aspect::queue_profiling))
FALX_ANSWER(profiling_timer_resolution, facts.timer_resolution_ns)
FALX_ANSWER(is_compiler_available, subject.has(aspect::online_compiler))
FALX_ANSWER(is_linker_available, subject.has(aspect::online_linker))
FALX_ANSWER(built_in_kernels, {})
FALX_ANSWER(built_in_kernel_ids, {})
FALX_ANSWER(execution_capabilities, only_under_opencl(subject, "execution_capabilities",
                                                      std::vector{info::execution_capability::exec_kernel}))
FALX_ANSWER(preferred_interop_user_sync, only_under_opencl(subject, "preferred_interop_user_sync", true))
// CUDA's default. The CPU prints at once.
FALX_ANSWER(printf_buffer_size, std::size_t{1} << 20)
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

#define FALX_AS_ASPECT(name, type) FALX_ANSWER(name, subject.has(aspect::name))
FALX_USM_INFO(FALX_AS_ASPECT)
// No device lets only some others share its allocations.
FALX_ANSWER(usm_restricted_shared_allocations, false)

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

std::uint32_t answer(ext::intel::info::device::memory_clock_rate, const device &subject,
                     const falx::device_facts &facts) {
  if (!facts.memory_megahertz) lacks(subject, "memory clock", "ext_intel_memory_clock_rate");
  return facts.memory_megahertz;
}

std::uint32_t answer(ext::intel::info::device::memory_bus_width, const device &subject,
                     const falx::device_facts &facts) {
  if (!facts.memory_bus_bits) lacks(subject, "memory bus", "ext_intel_memory_bus_width");
  return facts.memory_bus_bits;
}

std::size_t answer(ext::oneapi::info::device::num_compute_units, const device &,
                   const falx::device_facts &facts) {
  return facts.compute_units;
}

template <int D>
range<D> answer(info::device::max_work_item_sizes<D>, const device &, const falx::device_facts &facts) {
  const auto [x, y, z] = facts.max_group_extent;
  return detail::from_fastest<range<D>>(x, y, z);
}

// A launch that exceeds the hardware's grid goes in pieces, so the bound is that its work-items can be
// counted.
std::size_t answer(khr::info::device::max_work_group_range_size, const device &,
                   const falx::device_facts &facts) {
  return SIZE_MAX / std::max<std::size_t>(facts.max_group_size, 1);
}

template <int D>
range<D> answer(khr::info::device::max_work_group_range<D>, const device &subject,
                const falx::device_facts &facts) {
  return range<D>() + answer(khr::info::device::max_work_group_range_size(), subject, facts);
}

} // namespace

template <class Descriptor> typename Descriptor::return_type device::get_info() const {
  return answer(Descriptor(), *this, state_of(*this).facts());
}

#define FALX_INSTANTIATE(name, type) template type device::get_info<info::device::name>() const;
FALX_DEVICE_INFO(FALX_INSTANTIATE)
FALX_USM_INFO(FALX_INSTANTIATE)
FALX_INSTANTIATE(usm_restricted_shared_allocations, bool)
FALX_INSTANTIATE(max_work_item_sizes<1>, range<1>)
FALX_INSTANTIATE(max_work_item_sizes<2>, range<2>)
FALX_INSTANTIATE(max_work_item_sizes<3>, range<3>)

template std::size_t device::get_info<khr::info::device::max_work_group_range_size>() const;
template range<1> device::get_info<khr::info::device::max_work_group_range<1>>() const;
template range<2> device::get_info<khr::info::device::max_work_group_range<2>>() const;
template range<3> device::get_info<khr::info::device::max_work_group_range<3>>() const;
template falx::uuid device::get_info<identity::uuid>() const;
template std::string device::get_info<identity::pci_address>() const;
template std::uint64_t device::get_info<identity::free_memory>() const;
template std::uint32_t device::get_info<ext::intel::info::device::memory_clock_rate>() const;
template std::uint32_t device::get_info<ext::intel::info::device::memory_bus_width>() const;
template std::size_t device::get_info<ext::oneapi::info::device::num_compute_units>() const;

FALX_END_NAMESPACE
