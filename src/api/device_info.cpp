#include "api/device_info.hpp"

#include "abi/amd_kernel.hpp"
#include "api/sub_devices.hpp"
#include "runtime/programs/kernel.hpp"

#include <sycl/ext/device_info.hpp>

namespace falx::api {
namespace {

namespace info = sycl::info;
using sycl::aspect;
using sycl::memory_order;
using sycl::memory_scope;

std::vector<aspect> aspects_of(const runtime::device &subject) {
#define FALX_ASPECT(name) aspect::name,
  std::vector<aspect> aspects = {FALX_ASPECTS(FALX_ASPECT)};
  std::erase_if(aspects, [&](aspect each) { return !has(subject, each); });
  return aspects;
}

std::vector<std::string> extensions_of(const runtime::device &subject) {
  native_access *natives = subject.path().natives.get();
  return natives ? natives->extensions(native_kind::device) : std::vector<std::string>();
}

// Programs take a GPU with one size for NVIDIA's or AMD's, and the smallest size for one that kernels may get
// unasked. So a part of a warp, or RDNA's double wave, is listed only once a kernel requires it.
std::vector<size_t> sub_group_sizes_of(const runtime::device &subject) {
  const device_facts &facts = subject.facts();
  if (!facts.smallest_partial_sub_group)
    return powers_of_two(facts.smallest_sub_group_size, facts.sub_group_size);
  std::vector<size_t> sizes = powers_of_two(facts.smallest_partial_sub_group, facts.sub_group_size);
  const uint64_t required = runtime::required_sub_group_sizes(subject);
  const size_t wave =
      facts.backend == backend_kind::hip ? wave_size_of(facts.architecture) : facts.sub_group_size;
  std::erase_if(sizes, [&](size_t size) {
    return (size < facts.smallest_sub_group_size || size > wave) && !(required & size);
  });
  return sizes;
}

template <class T> std::uint32_t lanes(const device_facts &facts) {
  return std::max<std::uint32_t>(1, facts.vector_bytes / sizeof(T));
}

std::vector<memory_order> all_orders() {
  return {memory_order::relaxed, memory_order::acquire, memory_order::release, memory_order::acq_rel,
          memory_order::seq_cst};
}

std::vector<memory_scope> scopes_of(const device_facts &facts) {
  std::vector scopes = {memory_scope::work_item, memory_scope::sub_group, memory_scope::work_group,
                        memory_scope::device};
  if (facts.system_scope) scopes.push_back(memory_scope::system);
  return scopes;
}

std::vector<info::fp_config> ieee_arithmetic() {
  using enum info::fp_config;
  return {denorm, inf_nan, round_to_nearest, round_to_zero, round_to_inf, fma, correctly_rounded_divide_sqrt};
}

std::vector<info::fp_config> float_arithmetic(const device_facts &facts) {
  std::vector<info::fp_config> config = ieee_arithmetic();
  if (!facts.float_subnormals) std::erase(config, info::fp_config::denorm);
  if (!facts.exact_float_division) std::erase(config, info::fp_config::correctly_rounded_divide_sqrt);
  return config;
}

// The specification ties these to its OpenCL back end.
template <class T> T only_under_opencl(const runtime::device &subject, const char *name, T value) {
  if (backend_of(subject) != sycl::backend::opencl)
    fail(error_kind::invalid, "info::device::", name, " is for OpenCL devices, and ", subject.label(),
         " is not one.");
  return value;
}

raw_handle parent_of(const runtime::device &subject) {
  if (!subject.parent())
    fail(error_kind::invalid, subject.label(), " is not a sub-device, so it has no parent.");
  return handle_of(*subject.parent());
}

#define FALX_ANSWER(name, ...) FALX_ANSWER_FOR(info::device::name, name, __VA_ARGS__)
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
FALX_ANSWER(platform, handle_of_immortal(&platform_of(subject)))
FALX_ANSWER(is_available, subject.usable())
FALX_ANSWER(aspects, aspects_of(subject))
FALX_ANSWER(extensions, extensions_of(subject))
FALX_ANSWER(max_compute_units, facts.compute_units)
FALX_ANSWER(max_clock_frequency, facts.megahertz)
FALX_ANSWER(max_work_item_dimensions, 3)
FALX_ANSWER(max_work_group_size, facts.max_group_size)
FALX_ANSWER(max_num_sub_groups,
            facts.sub_group_size ? facts.max_group_size / sub_group_sizes_of(subject).front() : 0)
FALX_ANSWER(sub_group_sizes, sub_group_sizes_of(subject))
FALX_VECTOR_WIDTH(char, lanes<char>(facts))
FALX_VECTOR_WIDTH(short, lanes<short>(facts))
FALX_VECTOR_WIDTH(int, lanes<int>(facts))
FALX_VECTOR_WIDTH(long, lanes<long>(facts))
FALX_VECTOR_WIDTH(long_long, lanes<long long>(facts))
FALX_VECTOR_WIDTH(float, lanes<float>(facts))
FALX_VECTOR_WIDTH(double, lanes<double>(facts))
FALX_VECTOR_WIDTH(half, has(subject, aspect::fp16) ? lanes<float>(facts) : 0)
FALX_ANSWER(half_fp_config, has(subject, aspect::fp16) ? ieee_arithmetic() : std::vector<info::fp_config>())
FALX_ANSWER(single_fp_config, float_arithmetic(facts))
FALX_ANSWER(double_fp_config, has(subject, aspect::fp64) ? ieee_arithmetic() : std::vector<info::fp_config>())
FALX_ANSWER(address_bits, 64)
FALX_ANSWER(is_endian_little, true)
FALX_ANSWER(global_mem_size, facts.memory_bytes)
FALX_ANSWER(max_mem_alloc_size, std::min(facts.memory_bytes, facts.largest_allocation))
FALX_ANSWER(mem_base_addr_align, 8 * sub_buffer_alignment)
FALX_ANSWER(global_mem_cache_type, info::global_mem_cache_type::read_write)
FALX_ANSWER(global_mem_cache_line_size, facts.cache_line_bytes)
FALX_ANSWER(global_mem_cache_size, facts.cache_bytes)
FALX_ANSWER(local_mem_type,
            has(subject, aspect::cpu) ? info::local_mem_type::global : info::local_mem_type::local)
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
FALX_ANSWER(image_support, has(subject, aspect::image))
FALX_ANSWER(max_read_image_args, facts.max_functor_bytes / 128)
FALX_ANSWER(max_write_image_args, facts.max_functor_bytes / 128)
FALX_ANSWER(max_samplers, facts.max_functor_bytes / 128)
#define FALX_IMAGE_EXTENT(name) FALX_ANSWER(name, has(subject, aspect::image) ? largest_image_extent : 0)
FALX_IMAGE_EXTENT(image2d_max_width)
FALX_IMAGE_EXTENT(image2d_max_height)
FALX_IMAGE_EXTENT(image3d_max_width)
FALX_IMAGE_EXTENT(image3d_max_height)
FALX_IMAGE_EXTENT(image3d_max_depth)
FALX_IMAGE_EXTENT(image_max_buffer_size)
FALX_ANSWER(queue_profiling, has(subject, aspect::queue_profiling))
FALX_ANSWER(profiling_timer_resolution, facts.timer_resolution_ns)
FALX_ANSWER(is_compiler_available, has(subject, aspect::online_compiler))
FALX_ANSWER(is_linker_available, has(subject, aspect::online_linker))
FALX_ANSWER(built_in_kernels, {})
FALX_ANSWER(built_in_kernel_ids, {})
FALX_ANSWER(execution_capabilities, only_under_opencl(subject, "execution_capabilities",
                                                      std::vector{info::execution_capability::exec_kernel}))
FALX_ANSWER(preferred_interop_user_sync, only_under_opencl(subject, "preferred_interop_user_sync", true))
// CUDA's default. The CPU prints at once.
FALX_ANSWER(printf_buffer_size, std::size_t{1} << 20)
FALX_ANSWER(parent_device, parent_of(subject))
FALX_ANSWER(partition_max_sub_devices, most_sub_devices(subject))
FALX_ANSWER(partition_properties, partitions_of(subject))
FALX_ANSWER(partition_affinity_domains, domains_of(subject))
FALX_ANSWER(partition_type_property, partition_that_made(subject))
FALX_ANSWER(partition_type_affinity_domain, domain_that_made(subject))
FALX_ANSWER_FOR(info::device::max_work_item_sizes<3>, max_work_item_sizes,
                {facts.max_group_extent[2], facts.max_group_extent[1], facts.max_group_extent[0]})

#define FALX_AS_ASPECT(name, type) FALX_ANSWER(name, has(subject, aspect::name))
FALX_USM_INFO(FALX_AS_ASPECT)
// No device lets only some others share its allocations.
FALX_ANSWER(usm_restricted_shared_allocations, false)

} // namespace

std::vector<size_t> powers_of_two(size_t smallest, size_t largest) {
  std::vector<size_t> sizes;
  for (size_t size = largest; size > 0 && size >= smallest; size /= 2) sizes.insert(sizes.begin(), size);
  return sizes;
}

reply query_device(const runtime::device &subject, const char *descriptor) {
  static const auto &queries = *new query_table<const runtime::device &>{
      FALX_DEVICE_INFO(FALX_DEVICE_ROW) FALX_USM_INFO(FALX_DEVICE_ROW) FALX_DEVICE_ROW(max_work_item_sizes)
          FALX_DEVICE_ROW(usm_restricted_shared_allocations)};
  const auto found = queries.find(descriptor);
  return found == queries.end() ? query_extension(subject, descriptor) : found->second(subject);
}

extern "C" reply falx_device_query(raw_handle device, const char *descriptor) {
  return guarded([&] { return query_device(device_in(device), descriptor); });
}

} // namespace falx::api
