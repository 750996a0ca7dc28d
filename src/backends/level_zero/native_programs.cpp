#include "backends/level_zero/native_programs.hpp"

#include "backends/level_zero/command_list.hpp"
#include "backends/level_zero/kernels.hpp"
#include "device/error.hpp"

namespace falx::level_zero {
namespace {

// A kernel holds the arguments of its next launch, and several sycl::kernel objects may share it.
std::mutex kernels_mutex;

// Of Falx's own kernels, as the driver cannot be asked. It needs `kernels_mutex`.
std::map<void *, void *> &modules_by_kernel() {
  static auto &instance = *new std::map<void *, void *>;
  return instance;
}

kernel_properties properties_of(void *kernel) {
  return result_of<kernel_properties>(driver.zeKernelGetProperties, kernel);
}

[[noreturn]] void refuse_to_build() {
  fail(error_kind::feature_not_supported, "a Level Zero module must be built and linked already.");
}

// Sets the kernel's work-group size.
group_count divide_into_groups(void *kernel, const sycl::detail::kernel_call &space) {
  group_count items{1, 1, 1}, group{1, 1, 1};
  for (unsigned d = 0; d < space.dimensions; ++d) {
    if (space.global_offset[d] != 0 || space.global_size[d] > UINT32_MAX)
      fail(error_kind::nd_range,
           "a Level Zero kernel takes no offset, and fewer than 2^32 work-items in a dimension.");
    items[d] = space.global_size[d];
    if (space.kind == launch_kind::nd_range) group[d] = space.group_size[d];
  }
  if (space.kind == launch_kind::range)
    driver.zeKernelSuggestGroupSize(kernel, items[0], items[1], items[2], group.data(), &group[1], &group[2]);
  driver.zeKernelSetGroupSize(kernel, group[0], group[1], group[2]);
  return {items[0] / group[0], items[1] / group[1], items[2] / group[2]};
}

class level_zero_programs final : public native_programs {
public:
  explicit level_zero_programs(level_zero_executor &engine) : engine_(engine) {}

  // The driver does not tell a module's context.
  void check(void *program) override {
    if (!program) fail(error_kind::invalid, "the ze_module_handle_t is null.");
  }
  sycl::bundle_state state_of(void *) override { return sycl::bundle_state::executable; }
  void compile(void *, std::span<void *const>) override { refuse_to_build(); }
  void build(void *, std::span<void *const>) override { refuse_to_build(); }
  native_object link(std::span<void *const>, std::span<void *const>) override { refuse_to_build(); }
  std::string link_with(const std::string &, std::span<void *const>) override { refuse_to_build(); }

  void *program_of(void *kernel) override {
    const std::scoped_lock lock(kernels_mutex);
    return modules_by_kernel().at(kernel);
  }
  void *kernel_of(const program &loaded) override {
    const auto &own = static_cast<const loaded_kernel &>(loaded);
    const std::scoped_lock lock(kernels_mutex);
    modules_by_kernel()[own.kernel.get()] = own.module.get();
    return own.kernel.get();
  }

  uint32_t count_arguments(void *kernel) override { return properties_of(kernel).arguments; }
  std::string attributes_of(void *kernel) override {
    const kernel_properties said = properties_of(kernel);
    std::vector<std::string> all;
    if (const auto [x, y, z] = said.required_group; x != 0)
      all.push_back(concat("reqd_work_group_size(", x, ',', y, ',', z, ')'));
    if (said.required_sub_group_size != 0)
      all.push_back(concat("intel_reqd_sub_group_size(", said.required_sub_group_size, ')'));
    return join(all, " ", std::identity());
  }

  std::vector<uint64_t> measure(void *kernel, std::string_view descriptor) override {
    const kernel_properties said = properties_of(kernel);
    const auto [x, y, z] = said.required_group;
    if (descriptor == "compile_work_group_size") return {z, y, x};
    const std::pair<std::string_view, uint32_t> numbers[] = {
        {"work_group_size", said.most_sub_groups * said.most_sub_group_size},
        {"preferred_work_group_size_multiple", said.most_sub_group_size},
        {"private_mem_size", said.private_bytes},
        {"max_num_sub_groups", said.most_sub_groups},
        {"compile_num_sub_groups", said.required_sub_groups},
        {"max_sub_group_size", said.most_sub_group_size},
        {"compile_sub_group_size", said.required_sub_group_size}};
    for (const auto &[name, number] : numbers)
      if (name == descriptor) return {number};
    fail(error_kind::invalid, "a Level Zero kernel has no ", descriptor, ".");
  }

  void run(void *kernel, std::span<const native_argument> arguments, const sycl::detail::kernel_call &space,
           void *stream) override {
    command_list &list = engine_.list_of(stream);
    list.append([&](void *handle) {
      const std::scoped_lock lock(kernels_mutex);
      for (const native_argument &each : arguments)
        driver.zeKernelSetArgumentValue(kernel, each.index, each.bytes, each.value);
      driver.zeKernelSetIndirectAccess(kernel, all_kinds_of_usm);
      const group_count groups = divide_into_groups(kernel, space);
      driver.zeCommandListAppendLaunchKernel(handle, kernel, &groups, nullptr, 0, nullptr);
    });
    list.own_end()->wait();
  }

private:
  level_zero_executor &engine_;
};

} // namespace

std::unique_ptr<native_programs> make_native_programs(level_zero_executor &engine) {
  return std::make_unique<level_zero_programs>(engine);
}

} // namespace falx::level_zero
