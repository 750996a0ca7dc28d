// The information descriptors. Each list is the one table from which its queries derive.
#pragma once

#include <sycl/aspect.hpp>
#include <sycl/memory_model.hpp>
#include <sycl/range.hpp>

#include <cstdint>
#include <string>
#include <vector>

FALX_BEGIN_NAMESPACE

namespace info {

// clang-format off
#define FALX_DEVICE_TYPES(X) X(cpu) X(gpu) X(accelerator) X(custom) X(automatic) X(host) X(all)
#define FALX_PARTITION_PROPERTIES(X) \
  X(no_partition) X(partition_equally) X(partition_by_counts) X(partition_by_affinity_domain)
#define FALX_AFFINITY_DOMAINS(X) \
  X(not_applicable) X(numa) X(L4_cache) X(L3_cache) X(L2_cache) X(L1_cache) X(next_partitionable)
#define FALX_LOCAL_MEMORY_TYPES(X) X(none) X(local) X(global)
#define FALX_EXECUTION_CAPABILITIES(X) X(exec_kernel) X(exec_native_kernel)
#define FALX_CACHE_TYPES(X) X(none) X(read_only) X(read_write)
#define FALX_FP_CONFIGS(X) \
  X(denorm) X(inf_nan) X(round_to_nearest) X(round_to_zero) X(round_to_inf) X(fma) \
  X(correctly_rounded_divide_sqrt) X(soft_float)
// clang-format on

enum class device_type { FALX_DEVICE_TYPES(FALX_ENUMERATOR) };
enum class partition_property { FALX_PARTITION_PROPERTIES(FALX_ENUMERATOR) };
enum class partition_affinity_domain { FALX_AFFINITY_DOMAINS(FALX_ENUMERATOR) };
enum class local_mem_type { FALX_LOCAL_MEMORY_TYPES(FALX_ENUMERATOR) };
enum class global_mem_cache_type { FALX_CACHE_TYPES(FALX_ENUMERATOR) };
enum class fp_config { FALX_FP_CONFIGS(FALX_ENUMERATOR) };
enum class execution_capability { FALX_EXECUTION_CAPABILITIES(FALX_ENUMERATOR) };
enum class event_command_status { submitted, running, complete, ext_oneapi_unknown };

// clang-format off
#define FALX_PLATFORM_INFO(X) \
  X(name, std::string) X(vendor, std::string) X(version, std::string) X(profile, std::string) \
  X(extensions, std::vector<std::string>)

#define FALX_MEMORY_MODEL_INFO(X) \
  X(atomic_memory_order_capabilities, std::vector<sycl::memory_order>) \
  X(atomic_fence_order_capabilities, std::vector<sycl::memory_order>) \
  X(atomic_memory_scope_capabilities, std::vector<sycl::memory_scope>) \
  X(atomic_fence_scope_capabilities, std::vector<sycl::memory_scope>)

#define FALX_VECTOR_WIDTH_INFO(X, kind) \
  X(kind##_vector_width_char, std::uint32_t) X(kind##_vector_width_short, std::uint32_t) \
  X(kind##_vector_width_int, std::uint32_t) X(kind##_vector_width_long, std::uint32_t) \
  X(kind##_vector_width_long_long, std::uint32_t) X(kind##_vector_width_float, std::uint32_t) \
  X(kind##_vector_width_double, std::uint32_t) X(kind##_vector_width_half, std::uint32_t)

#define FALX_DEVICE_INFO(X) \
  X(name, std::string) X(vendor, std::string) X(vendor_id, std::uint32_t) X(version, std::string) \
  X(driver_version, std::string) X(backend_version, std::string) X(profile, std::string) \
  X(device_type, sycl::info::device_type) X(platform, sycl::platform) X(is_available, bool) \
  X(aspects, std::vector<sycl::aspect>) X(extensions, std::vector<std::string>) \
  X(max_compute_units, std::uint32_t) X(max_clock_frequency, std::uint32_t) \
  X(max_work_item_dimensions, std::uint32_t) X(max_work_group_size, std::size_t) \
  X(max_num_sub_groups, std::uint32_t) X(sub_group_sizes, std::vector<std::size_t>) \
  FALX_VECTOR_WIDTH_INFO(X, preferred) FALX_VECTOR_WIDTH_INFO(X, native) \
  X(half_fp_config, std::vector<sycl::info::fp_config>) X(single_fp_config, std::vector<sycl::info::fp_config>) \
  X(double_fp_config, std::vector<sycl::info::fp_config>) \
  X(address_bits, std::uint32_t) X(is_endian_little, bool) X(global_mem_size, std::uint64_t) \
  X(max_mem_alloc_size, std::uint64_t) X(mem_base_addr_align, std::uint32_t) \
  X(global_mem_cache_type, sycl::info::global_mem_cache_type) X(global_mem_cache_line_size, std::uint32_t) \
  X(global_mem_cache_size, std::uint64_t) X(local_mem_type, sycl::info::local_mem_type) \
  X(local_mem_size, std::uint64_t) X(max_constant_buffer_size, std::uint64_t) X(max_constant_args, std::uint32_t) \
  X(max_parameter_size, std::size_t) X(error_correction_support, bool) X(host_unified_memory, bool) \
  FALX_MEMORY_MODEL_INFO(X) \
  X(image_support, bool) X(max_read_image_args, std::uint32_t) X(max_write_image_args, std::uint32_t) \
  X(image2d_max_width, std::size_t) X(image2d_max_height, std::size_t) X(image3d_max_width, std::size_t) \
  X(image3d_max_height, std::size_t) X(image3d_max_depth, std::size_t) X(image_max_buffer_size, std::size_t) \
  X(max_samplers, std::uint32_t) \
  X(queue_profiling, bool) X(profiling_timer_resolution, std::size_t) X(is_compiler_available, bool) \
  X(is_linker_available, bool) X(built_in_kernels, std::vector<std::string>) \
  X(built_in_kernel_ids, std::vector<sycl::kernel_id>) \
  X(execution_capabilities, std::vector<sycl::info::execution_capability>) \
  X(printf_buffer_size, std::size_t) \
  X(preferred_interop_user_sync, bool) \
  X(parent_device, sycl::device) X(partition_max_sub_devices, std::uint32_t) \
  X(partition_properties, std::vector<sycl::info::partition_property>) \
  X(partition_affinity_domains, std::vector<sycl::info::partition_affinity_domain>) \
  X(partition_type_property, sycl::info::partition_property) \
  X(partition_type_affinity_domain, sycl::info::partition_affinity_domain)

#define FALX_CONTEXT_INFO(X) \
  X(platform, sycl::platform) X(devices, std::vector<sycl::device>) FALX_MEMORY_MODEL_INFO(X)
#define FALX_QUEUE_INFO(X) X(context, sycl::context) X(device, sycl::device)
#define FALX_EVENT_INFO(X) X(command_execution_status, sycl::info::event_command_status)
#define FALX_PROFILING_INFO(X) \
  X(command_submit, std::uint64_t) X(command_start, std::uint64_t) X(command_end, std::uint64_t)

#define FALX_KERNEL_INFO(X) X(num_args, std::uint32_t) X(attributes, std::string)

#define FALX_KERNEL_DEVICE_INFO(X) \
  X(global_work_size, sycl::range<3>) \
  X(work_group_size, std::size_t) \
  X(compile_work_group_size, sycl::range<3>) \
  X(preferred_work_group_size_multiple, std::size_t) \
  X(private_mem_size, std::size_t) \
  X(max_num_sub_groups, std::uint32_t) \
  X(compile_num_sub_groups, std::uint32_t) \
  X(max_sub_group_size, std::uint32_t) \
  X(compile_sub_group_size, std::uint32_t)

// libfalx knows a descriptor by its name. `described` is the class whose get_info takes it.
#define FALX_DESCRIPTOR_MEMBERS(name, ...) \
  using return_type = __VA_ARGS__; using subject = described; static constexpr const char *key = #name;
#define FALX_DESCRIPTOR(name, ...) struct name { FALX_DESCRIPTOR_MEMBERS(name, __VA_ARGS__) };
namespace platform { using described = sycl::platform; FALX_PLATFORM_INFO(FALX_DESCRIPTOR) }
namespace context { using described = sycl::context; FALX_CONTEXT_INFO(FALX_DESCRIPTOR) }
namespace queue { using described = sycl::queue; FALX_QUEUE_INFO(FALX_DESCRIPTOR) }
namespace event { using described = sycl::event; FALX_EVENT_INFO(FALX_DESCRIPTOR) }
namespace event_profiling { struct described; FALX_PROFILING_INFO(FALX_DESCRIPTOR) }
namespace kernel { using described = sycl::kernel; FALX_KERNEL_INFO(FALX_DESCRIPTOR) }
namespace kernel_device_specific { struct described; FALX_KERNEL_DEVICE_INFO(FALX_DESCRIPTOR) }
// clang-format on

namespace device {
using described = sycl::device;
FALX_DEVICE_INFO(FALX_DESCRIPTOR)
template <int Dimensions = 3> struct max_work_item_sizes {
  FALX_DESCRIPTOR_MEMBERS(max_work_item_sizes, range<Dimensions>)
};
} // namespace device

} // namespace info

FALX_END_NAMESPACE
