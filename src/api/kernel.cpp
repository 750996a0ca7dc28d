// Kernel ids, and the information queries of kernel objects.
#include "api/device_info.hpp"
#include "api/natives/programs.hpp"

namespace falx::api {
namespace {

[[noreturn]] void not_built_in(const runtime::kernel &code, const char *descriptor) {
  fail(error_kind::invalid, descriptor, " is for built-in and native kernels, and ", code.label(),
       " is the program's own.");
}

uint32_t kernel_num_args(const kernel_state &kernel) {
  if (kernel.code) not_built_in(*kernel.code, "num_args");
  return programs_of(*kernel.bundle).count_arguments(kernel.made_from.get());
}

std::string kernel_attributes(const kernel_state &kernel) {
  return kernel.code ? kernel.code->description().attributes
                     : programs_of(*kernel.bundle).attributes_of(kernel.made_from.get());
}

extents required_size(const kernel_description &kernel) {
  if (kernel.group_size.empty()) return {0, 0, 0};
  extents size = {1, 1, 1};
  std::ranges::copy(kernel.group_size, size.begin());
  return size;
}

// A kernel whose registers would not allow the device's largest groups is compiled with fewer.
size_t largest_group(const kernel_description &kernel, const runtime::device &target) {
  const auto [x, y, z] = required_size(kernel);
  return kernel.group_size.empty() ? target.facts().max_group_size : x * y * z;
}

#define FALX_SPECIFIC(name, ...)                                                                             \
  result_of<sycl::info::kernel_device_specific::name> specific_##name(                                       \
      [[maybe_unused]] runtime::kernel &code, [[maybe_unused]] const kernel_description &kernel,             \
      [[maybe_unused]] runtime::device &target) {                                                            \
    __VA_ARGS__;                                                                                             \
  }

FALX_SPECIFIC(global_work_size, not_built_in(code, "global_work_size"))
FALX_SPECIFIC(work_group_size, return largest_group(kernel, target))
FALX_SPECIFIC(compile_work_group_size, return required_size(kernel))
FALX_SPECIFIC(preferred_work_group_size_multiple,
              return std::min<size_t>(code.sub_group_size_on(target), largest_group(kernel, target)))
FALX_SPECIFIC(private_mem_size, return code.variants_on(target).generic().private_bytes)
FALX_SPECIFIC(max_num_sub_groups,
              return (largest_group(kernel, target) - 1) / code.sub_group_size_on(target) + 1)
FALX_SPECIFIC(compile_num_sub_groups, return 0)
FALX_SPECIFIC(max_sub_group_size, return code.sub_group_size_on(target))
FALX_SPECIFIC(compile_sub_group_size, return kernel.sub_group_size)

reply query_on_device(runtime::kernel &code, runtime::device &target, const char *descriptor) {
  const std::string why = target.usable() ? why_incompatible(code, target) : target.unusable_reason();
  if (!why.empty())
    fail(error_kind::invalid, code.label(), " cannot run on ", target.label(), ": ", why, ".");
#define FALX_SPECIFIC_ROW(name, type)                                                                        \
  {#name, [](runtime::kernel &asked, runtime::device &on) {                                                  \
     return reply_with(specific_##name(asked, asked.description_on(on), on));                                \
   }},
  static const auto &queries =
      *new query_table<runtime::kernel &, runtime::device &>{FALX_KERNEL_DEVICE_INFO(FALX_SPECIFIC_ROW)};
  return find_query(queries, descriptor)(code, target);
}

// The specification has one code for whatever goes wrong.
reply query_native_on_device(const kernel_state &kernel, runtime::device &target,
                             const char *descriptor) try {
  std::vector<uint64_t> values =
      programs_of(*kernel.bundle, &target).measure(kernel.made_from.get(), descriptor);
  return values.size() == 1 ? reply_with(values.front()) : reply_with(std::move(values));
} catch (const error &problem) {
  fail(error_kind::invalid, problem.cause());
}

} // namespace

extern "C" {

reply falx_kernel_id_find(const void *tag) {
  return guarded([&] {
    runtime::kernel *code = runtime::kernel_named(tag);
    if (!code)
      fail(error_kind::runtime,
           "the program has no kernel of this name. Compile the file that launches it with falx++.");
    return reply_with(handle_of_immortal(code));
  });
}

const char *falx_kernel_id_name(raw_handle id) noexcept {
  return state_of<runtime::kernel>(id).description().name.c_str();
}

bool falx_kernel_id_is_compatible(handle_span ids, raw_handle device) noexcept {
  return std::ranges::all_of(each_of(ids), [&](raw_handle each) {
    return runs_on(state_of<runtime::kernel>(each), device_in(device));
  });
}

raw_handle falx_kernel_bundle(raw_handle kernel) noexcept {
  return give(state_of<kernel_state>(kernel).bundle);
}

reply falx_kernel_query(raw_handle kernel, const char *descriptor, raw_handle device) {
  return guarded([&] {
    const auto &state = state_of<kernel_state>(kernel);
    if (device.state)
      return state.code ? query_on_device(*state.code, device_in(device), descriptor)
                        : query_native_on_device(state, device_in(device), descriptor);
#define FALX_KERNEL_ROW(name, type)                                                                          \
  {#name, [](const kernel_state &asked) { return reply_with(kernel_##name(asked)); }},
    static const auto &queries = *new query_table<const kernel_state &>{FALX_KERNEL_INFO(FALX_KERNEL_ROW)};
    return find_query(queries, descriptor)(state);
  });
}
}

} // namespace falx::api
