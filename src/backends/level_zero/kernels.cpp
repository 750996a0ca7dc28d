#include "backends/level_zero/kernels.hpp"

#include "device/error.hpp"

namespace falx::level_zero {
namespace {

// For a function that first gives the size of its answer.
template <class Function> std::string bytes_from(const Function &function, void *object) {
  size_t size = 0;
  function(object, &size, nullptr);
  std::string bytes(size, '\0');
  if (size > 0) function(object, &size, bytes.data());
  return bytes;
}

} // namespace

owned_module build_module(gpu_device &gpu, uint32_t format, std::string_view code,
                          const std::string &options) {
  const module_description wanted{
      .format = format, .size = code.size(), .bytes = code.data(), .options = options.c_str()};
  void *module = nullptr, *log = nullptr;
  const status result =
      driver.zeModuleCreate.unchecked(gpu.owner->handle(), gpu.handle, &wanted, &module, &log);
  const std::unique_ptr<void, destroyer<&driver_api::zeModuleBuildLogDestroy>> owned_log(log);
  if (result == status::success) return owned_module(module);
  const std::string text = log ? bytes_from(driver.zeModuleBuildLogGetString, log) : "";
  fail(error_kind::build, vendor::describe_failure(driver.zeModuleCreate.name, result),
       text[0] ? ". The driver's log:\n" : "", text.c_str());
}

std::string binary_of(void *module) {
  std::string binary = bytes_from(driver.zeModuleGetNativeBinary, module);
  if (binary.empty()) fail(error_kind::build, "the driver has built it, but gives no binary");
  return binary;
}

owned_kernel create_kernel(void *module, const std::string &symbol) {
  const entry_description wanted{.name = symbol.c_str()};
  owned_kernel kernel(result_of(driver.zeKernelCreate, module, &wanted));
  driver.zeKernelSetIndirectAccess(kernel.get(), all_kinds_of_usm);
  return kernel;
}

void append_launch(void *list, const launch_request &request, const gpu::extents &groups,
                   std::span<const std::byte> block) {
  const auto &code = static_cast<const loaded_kernel &>(*request.code);
  const auto [x, y, z] = code.driver_group(request.arguments.launch());
  group_count count;
  std::ranges::copy(groups, count.begin());
  void *kernel = code.kernel.get();
  const std::scoped_lock lock(code.launching);
  driver.zeKernelSetGroupSize(kernel, x, y, z);
  driver.zeKernelSetArgumentValue(kernel, 0, block.size(), block.data());
  driver.zeKernelSetArgumentValue(kernel, 1, std::max<size_t>(code.extras(request, nullptr).local_bytes, 1),
                                  nullptr);
  driver.zeCommandListAppendLaunchKernel(list, kernel, &count, nullptr, 0, nullptr);
}

} // namespace falx::level_zero
