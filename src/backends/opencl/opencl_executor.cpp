#include "backends/opencl/opencl_executor.hpp"

#include "backends/gpu/grid.hpp"
#include "backends/opencl/opencl_stream.hpp"
#include "backends/opencl/programs.hpp"
#include "device/output_poll.hpp"

#include <bit>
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

target_description opencl_executor::target() const {
  return {
      target_family::spirv, name_of(able_.features),
      concat(facts_.platform.version, '\n', facts_.name, '\n', facts_.version, '\n', facts_.driver_version)};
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
  return write_opencl_kernel(kernel);
}

void *opencl_executor::upload_constants(opencl_kernel &kernel) {
  std::string bytes = std::exchange(kernel.constants, {});
  if (bytes.empty()) return nullptr;
  void *memory = allocate(memory_kind::device, bytes.size());
  if (!memory)
    fail(error_kind::memory_allocation, "there is no room for its ", bytes.size(), " bytes of constants");
  for (const uint64_t offset : kernel.relocations) {
    uintptr_t word = 0;
    std::memcpy(&word, &bytes[offset], sizeof word);
    word += reinterpret_cast<uintptr_t>(memory);
    std::memcpy(&bytes[offset], &word, sizeof word);
  }
  const std::scoped_lock lock(uploading_);
  if (!uploads_) uploads_ = open_stream(stream_priority::normal);
  uploads_->copy(memory, bytes.data(), bytes.size());
  uploads_->synchronize();
  return memory;
}

std::unique_ptr<program> opencl_executor::load(std::string_view binary, const std::filesystem::path &,
                                               const std::string &symbol) {
  auto result = std::make_unique<opencl_program>();
  opencl_kernel &traits = result->traits = read_opencl_kernel(binary);
  result->loaded = load_binary(*owner_, device_, std::exchange(traits.code, {}), build_options().c_str());
  result->kernel.reset(driver.clCreateKernel.make(result->loaded.get(), symbol.c_str()));
  result->constants = upload_constants(traits);
  const auto property = [&](cl_uint query) {
    return driver.clGetKernelWorkGroupInfo.get<cl_ulong>(result->kernel.get(), device_, query);
  };
  result->static_local_bytes = traits.static_local_bytes;
  result->private_bytes = traits.private_bytes; // Intel's own figure is for all the lanes of a vector
  result->max_group_size = std::min(traits.max_group_size, property(CL_KERNEL_WORK_GROUP_SIZE));
  if (result->max_group_size == 0)
    fail(error_kind::build, "the driver says that its work-groups hold no work-items");
  return result;
}

void opencl_executor::divide_range(launch_block &launch, range_use use) const {
  const bool reduces = use.reduces;
  // A CPU pays for each group. It runs the items of a reducing one in turn, so each would stride through
  // memory.
  const uint64_t wanted = able_.features.cpu ? (reduces ? 1 : 1024) : 256;
  const uint64_t items = std::bit_floor(std::min({wanted, facts_.max_group_size, use.most_group_items}));
  gpu::divide_range(
      launch, reduces,
      {items, facts_.max_group_extent, gpu::unlimited, uint64_t{4} * std::max(facts_.compute_units, 1U)});
}

bool opencl_executor::fits_one_grid(const launch_block &launch) const {
  return gpu::fits_grid(launch, gpu::groups_within_32_bits(launch.group_size));
}

} // namespace falx::opencl
