#include "backends/opencl/opencl_executor.hpp"

#include "backends/gpu/grid.hpp"
#include "backends/opencl/opencl_stream.hpp"
#include "backends/opencl/programs.hpp"
#include "device/output_poll.hpp"

#include <utility>

namespace falx::opencl {

std::unique_ptr<stream> opencl_executor::open_stream(stream_priority priority) {
  return make_stream(*this, *owner_, owner_->open_queue(device_, priority), sees_host_writes(facts_));
}

std::unique_ptr<stream> opencl_executor::adopt_stream(cl_command_queue native) {
  std::unique_ptr<stream> adopted = make_stream(*this, *owner_, retain(native), sees_host_writes(facts_));
  adopted->native(); // the program has it already
  return adopted;
}

std::shared_ptr<opencl_executor> opencl_executor::in_context(cl_context native,
                                                             std::shared_ptr<context> &shared) const {
  if (!shared) shared = std::make_shared<context>(native, *owner_);
  return std::make_shared<opencl_executor>(shared, device_, facts_, able_);
}

std::string opencl_executor::build_options() const {
  return concat(facts_.exact_float_division ? "-cl-fp32-correctly-rounded-divide-sqrt" : "",
                able_.lifts_allocation_limit ? " -cl-intel-greater-than-4GB-buffer-required" : "");
}

std::string opencl_executor::link(std::string_view code, std::vector<cl_program> objects) {
  opencl_kernel kernel = read_opencl_kernel(code);
  built_binary built =
      build_binary(*owner_, device_, kernel.code, build_options().c_str(), std::move(objects));
  // Intel's CPU driver would then run each work-item as a whole sub-group, and only its log tells.
  if (kernel.has_sub_groups && able_.features.cpu &&
      built.log.find("\" was not vectorized") != std::string::npos)
    throw not_vectorised();
  kernel.code = std::move(built.bytes);
  if (kernel.has_sub_groups && !able_.features.cpu) {
    const owned<cl_program> loaded = load_binary(*owner_, device_, kernel.code, build_options().c_str());
    const owned<cl_kernel> entry(driver.clCreateKernel.make(loaded.get(), kernel.name.c_str()));
    const auto &query = driver.clGetKernelWorkGroupInfo;
    kernel.spill_bytes = query.ask(entry.get(), device_, CL_KERNEL_SPILL_MEM_SIZE_INTEL).number();
    kernel.max_group_size = std::min<uint64_t>(
        kernel.max_group_size, query.get<cl_ulong>(entry.get(), device_, CL_KERNEL_WORK_GROUP_SIZE));
  }
  return write_opencl_kernel(kernel);
}

std::unique_ptr<program> opencl_executor::load(std::string_view binary, const std::filesystem::path &,
                                               const std::string &symbol) {
  auto result = std::make_unique<opencl_program>();
  opencl_kernel &traits = result->traits = read_opencl_kernel(binary);
  result->loaded = load_binary(*owner_, device_, std::exchange(traits.code, {}), build_options().c_str());
  result->kernel.reset(driver.clCreateKernel.make(result->loaded.get(), symbol.c_str()));
  finish_loading(*result, driver.clGetKernelWorkGroupInfo.get<cl_ulong>(result->kernel.get(), device_,
                                                                        CL_KERNEL_WORK_GROUP_SIZE));
  return result;
}

bool opencl_executor::fits_one_grid(const launch_block &launch) const {
  return gpu::fits_grid(launch, gpu::groups_within_32_bits(launch.group_size));
}

} // namespace falx::opencl
