#include "backends/opencl/native_programs.hpp"

#include "backends/opencl/programs.hpp"

namespace falx::opencl {
namespace {

template <class Handle> std::vector<Handle> as(std::span<void *const> objects) {
  std::vector<Handle> typed;
  for (void *each : objects) typed.push_back(static_cast<Handle>(each));
  return typed;
}

struct kernel_query {
  enum class form : uint8_t { number, range, of_sub_groups };

  std::string_view descriptor;
  cl_uint query;
  form answer;
};

constexpr kernel_query kernel_queries[] = {
    {"global_work_size", CL_KERNEL_GLOBAL_WORK_SIZE, kernel_query::form::range},
    {"work_group_size", CL_KERNEL_WORK_GROUP_SIZE, kernel_query::form::number},
    {"compile_work_group_size", CL_KERNEL_COMPILE_WORK_GROUP_SIZE, kernel_query::form::range},
    {"preferred_work_group_size_multiple", CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
     kernel_query::form::number},
    {"private_mem_size", CL_KERNEL_PRIVATE_MEM_SIZE, kernel_query::form::number},
    {"max_num_sub_groups", CL_KERNEL_MAX_NUM_SUB_GROUPS, kernel_query::form::of_sub_groups},
    {"compile_num_sub_groups", CL_KERNEL_COMPILE_NUM_SUB_GROUPS, kernel_query::form::of_sub_groups},
    {"max_sub_group_size", CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, kernel_query::form::of_sub_groups},
    {"compile_sub_group_size", CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, kernel_query::form::of_sub_groups}};

class opencl_programs final : public native_programs {
public:
  explicit opencl_programs(opencl_executor &engine) : engine_(engine) {}

  void check(void *program) override {
    engine_.owner().check_same(
        driver.clGetProgramInfo.get<cl_context>(static_cast<cl_program>(program), CL_PROGRAM_CONTEXT),
        "cl_program");
  }

  sycl::bundle_state state_of(void *program) override {
    const auto type = driver.clGetProgramBuildInfo.get<cl_program_binary_type>(
        static_cast<cl_program>(program), engine_.device(), CL_PROGRAM_BINARY_TYPE);
    if (type == CL_PROGRAM_BINARY_TYPE_NONE) return sycl::bundle_state::input;
    return type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE ? sycl::bundle_state::executable
                                                     : sycl::bundle_state::object;
  }

  void compile(void *program, std::span<void *const> devices) override {
    compile_object(static_cast<cl_program>(program), as<cl_device_id>(devices), "");
  }

  void build(void *program, std::span<void *const> devices) override {
    auto *source = static_cast<cl_program>(program);
    const std::vector targets = as<cl_device_id>(devices);
    check_build(driver.clBuildProgram.name,
                driver.clBuildProgram.unchecked(source, targets.size(), targets.data(), "", nullptr, nullptr),
                source, targets);
  }

  native_object link(std::span<void *const> objects, std::span<void *const> devices) override {
    return link_objects(engine_.owner().handle(), as<cl_device_id>(devices), as<cl_program>(objects));
  }

  std::string link_with(const std::string &code, std::span<void *const> objects) override {
    return engine_.link(code, as<cl_program>(objects));
  }

  void *program_of(void *kernel) override {
    return driver.clGetKernelInfo.get<cl_program>(static_cast<cl_kernel>(kernel), CL_KERNEL_PROGRAM);
  }
  void *kernel_of(const program &loaded) override {
    return static_cast<const opencl_program &>(loaded).kernel.get();
  }

  uint32_t count_arguments(void *kernel) override {
    return driver.clGetKernelInfo.get<cl_uint>(static_cast<cl_kernel>(kernel), CL_KERNEL_NUM_ARGS);
  }
  std::string attributes_of(void *kernel) override {
    return driver.clGetKernelInfo.ask(static_cast<cl_kernel>(kernel), CL_KERNEL_ATTRIBUTES).text();
  }

  std::vector<uint64_t> measure(void *object, std::string_view descriptor) override {
    const auto *found = std::ranges::find(kernel_queries, descriptor, &kernel_query::descriptor);
    if (found == std::end(kernel_queries))
      fail(error_kind::invalid, "an OpenCL kernel has no ", descriptor, ".");
    auto *kernel = static_cast<cl_kernel>(object);
    const auto &ask = driver.clGetKernelWorkGroupInfo;
    if (found->answer == kernel_query::form::number)
      return {ask.get<size_t>(kernel, engine_.device(), found->query)};
    if (found->answer == kernel_query::form::range) {
      const auto [x, y, z] = ask.get<std::array<size_t, 3>>(kernel, engine_.device(), found->query);
      return {z, y, x};
    }
    // It is 0 on a device without sub-groups.
    const auto items = ask.get<size_t>(kernel, engine_.device(), CL_KERNEL_WORK_GROUP_SIZE);
    return {driver.clGetKernelSubGroupInfo.ask(kernel, engine_.device(), found->query, sizeof items, &items)
                .number()};
  }

  void run(void *object, std::span<const native_argument> arguments, const sycl::detail::kernel_call &space,
           void *stream) override {
    auto *kernel = static_cast<cl_kernel>(object);
    cl_event done = nullptr;
    {
      // A cl_kernel holds the arguments of its next launch, and several sycl::kernel objects may share it.
      static auto &launching = *new std::mutex;
      const std::scoped_lock lock(launching);
      for (const native_argument &each : arguments) set(kernel, each);
      driver.clEnqueueNDRangeKernel(static_cast<cl_command_queue>(stream), kernel, space.dimensions,
                                    space.global_offset, space.global_size,
                                    space.kind == launch_kind::range ? nullptr : space.group_size, 0, nullptr,
                                    &done);
    }
    const owned<cl_event> launched(done);
    driver.clWaitForEvents(1, &done);
  }

private:
  void set(cl_kernel kernel, const native_argument &argument) const {
    if (!argument.is_usm_pointer)
      return driver.clSetKernelArg(kernel, argument.index, argument.bytes, argument.value);
    engine_.owner().set_pointer(kernel, argument.index, *static_cast<const void *const *>(argument.value));
  }

  opencl_executor &engine_;
};

} // namespace

std::unique_ptr<native_programs> make_native_programs(opencl_executor &engine) {
  return std::make_unique<opencl_programs>(engine);
}

} // namespace falx::opencl
