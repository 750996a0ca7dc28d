// Kernels and bundles, to and from OpenCL's.
#include "api/opencl/kernels.hpp"

#include "api/opencl/natives.hpp"
#include "backends/opencl/programs.hpp"

namespace falx::api::cl {

using opencl::retain;
using sycl::bundle_state;

namespace {

namespace specific = sycl::info::kernel_device_specific;

std::vector<cl_device_id> devices_of(const bundle_contents &bundle) {
  std::vector<cl_device_id> natives;
  natives.reserve(bundle.devices.size());
  for (const sycl::device &each : bundle.devices) natives.push_back(device_of(state_of(each)));
  return natives;
}

bundle_state state_reached(cl_program program, cl_device_id device) {
  const auto type =
      driver.clGetProgramBuildInfo.get<cl_program_binary_type>(program, device, CL_PROGRAM_BINARY_TYPE);
  if (type == CL_PROGRAM_BINARY_TYPE_NONE) return bundle_state::input;
  return type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE ? bundle_state::executable : bundle_state::object;
}

std::shared_ptr<bundle_contents> make_bundle(const sycl::context &owner,
                                             const std::vector<sycl::device> &devices) {
  context_of(owner);
  // It checks the devices.
  sycl::detail::bundle_handle::exists(bundle_state::executable, owner, devices, nullptr);
  return std::make_shared<bundle_contents>(owner, devices);
}

void add_program(bundle_contents &bundle, cl_program program) {
  check_context(driver.clGetProgramInfo.get<cl_context>(program, CL_PROGRAM_CONTEXT), bundle.owner,
                "cl_program");
  if (std::ranges::count(bundle.programs, program, &std::shared_ptr<void>::get) == 0)
    bundle.programs.emplace_back(retain(program));
}

// Lets the bundle's SYCL kernels call the objects' functions. Kernels live until the process ends.
void link_kernels(bundle_contents &bundle, const std::vector<cl_program> &objects) {
  const runtime::native_linker linker = [objects, kept = bundle.programs](runtime::device &target,
                                                                          const std::string &code) {
    return executor_of(target).link(code, objects);
  };
  for (const sycl::kernel_id &each : bundle.kernels)
    if (const runtime::kernel &code = state_of(each); !code.home().imports.empty())
      bundle.linked[code.tag()] = new runtime::kernel(code, linker);
}

cl_kernel compiled_kernel(runtime::kernel &code, const bundle_contents &bundle, const sycl::device &target) {
  const program &built =
      bundle.version_of(code).variants_on(state_of(bundle.owner).own(state_of(target))).generic();
  return static_cast<const opencl::opencl_program &>(built).kernel.get();
}

struct kernel_on_device {
  template <class T = size_t> T ask(cl_uint query) const {
    return driver.clGetKernelWorkGroupInfo.get<T>(kernel, device, query);
  }

  // In SYCL's order.
  sycl::range<3> ask_range(cl_uint query) const {
    const auto [x, y, z] = ask<std::array<size_t, 3>>(query);
    return {z, y, x};
  }

  // 0 on a device without sub-groups.
  uint32_t ask_sub_groups(cl_uint query) const {
    const size_t items = ask(CL_KERNEL_WORK_GROUP_SIZE);
    return driver.clGetKernelSubGroupInfo.ask(kernel, device, query, sizeof items, &items).number();
  }

  cl_kernel kernel;
  cl_device_id device;
};

#define FALX_ANSWER(name, ...)                                                                               \
  specific::name::return_type answer(specific::name, const kernel_on_device &subject) {                      \
    return subject.__VA_ARGS__;                                                                              \
  }
FALX_ANSWER(global_work_size, ask_range(CL_KERNEL_GLOBAL_WORK_SIZE))
FALX_ANSWER(work_group_size, ask(CL_KERNEL_WORK_GROUP_SIZE))
FALX_ANSWER(compile_work_group_size, ask_range(CL_KERNEL_COMPILE_WORK_GROUP_SIZE))
FALX_ANSWER(preferred_work_group_size_multiple, ask(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE))
FALX_ANSWER(private_mem_size, ask(CL_KERNEL_PRIVATE_MEM_SIZE))
FALX_ANSWER(max_num_sub_groups, ask_sub_groups(CL_KERNEL_MAX_NUM_SUB_GROUPS))
FALX_ANSWER(compile_num_sub_groups, ask_sub_groups(CL_KERNEL_COMPILE_NUM_SUB_GROUPS))
FALX_ANSWER(max_sub_group_size, ask_sub_groups(CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE))
FALX_ANSWER(compile_sub_group_size, ask_sub_groups(CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL))

uint32_t answer(sycl::info::kernel::num_args, cl_kernel kernel) {
  return driver.clGetKernelInfo.get<cl_uint>(kernel, CL_KERNEL_NUM_ARGS);
}
std::string answer(sycl::info::kernel::attributes, cl_kernel kernel) {
  return driver.clGetKernelInfo.ask(kernel, CL_KERNEL_ATTRIBUTES).text();
}

} // namespace

void advance_programs(bundle_contents &bundle, bundle_state state) {
  if (bundle.programs.empty() || state == bundle_state::input) return;
  const std::vector<cl_device_id> devices = devices_of(bundle);
  std::vector<std::shared_ptr<void>> finished;
  std::vector<cl_program> objects;
  for (const std::shared_ptr<void> &each : bundle.programs) {
    auto *program = static_cast<cl_program>(each.get());
    const bundle_state reached = state_reached(program, devices.front());
    const bool is_built_alone = reached == bundle_state::input && state == bundle_state::executable &&
                                bundle.programs.size() == 1 && bundle.kernels.empty();
    if (is_built_alone)
      opencl::check_build(
          driver.clBuildProgram.name,
          driver.clBuildProgram.unchecked(program, devices.size(), devices.data(), "", nullptr, nullptr),
          program, devices);
    else if (reached == bundle_state::input)
      opencl::compile_object(program, devices, "");
    if (is_built_alone || reached == bundle_state::executable)
      finished.push_back(each);
    else
      objects.push_back(program);
  }
  if (state == bundle_state::object || objects.empty()) return;
  finished.emplace_back(opencl::link_objects(context_of(bundle.owner), devices, objects));
  link_kernels(bundle, objects);
  bundle.programs = std::move(finished);
}

template <class Descriptor> typename Descriptor::return_type kernel_info(const kernel_state &kernel) {
  return translating([&] { return answer(Descriptor(), static_cast<cl_kernel>(kernel.made_from.get())); });
}

template <class Descriptor>
typename Descriptor::return_type kernel_info(const kernel_state &kernel, const sycl::device &target) {
  try {
    return answer(Descriptor(),
                  {static_cast<cl_kernel>(kernel.made_from.get()), device_of(state_of(target))});
  } catch (const error &problem) {
    raise(error_kind::invalid, problem.cause());
  }
}

#define FALX_INSTANTIATE(name, type)                                                                         \
  template type kernel_info<sycl::info::kernel::name>(const kernel_state &);
FALX_KERNEL_INFO(FALX_INSTANTIATE)
#define FALX_INSTANTIATE_SPECIFIC(name, type)                                                                \
  template type kernel_info<specific::name>(const kernel_state &, const sycl::device &);
FALX_KERNEL_DEVICE_INFO(FALX_INSTANTIATE_SPECIFIC)

} // namespace falx::api::cl

using namespace falx::api;
using namespace falx::api::cl;
using falx::error_kind;

FALX_BEGIN_NAMESPACE

kernel_bundle<bundle_state::executable> opencl::create_bundle(const context &owner,
                                                              const std::vector<device> &devices,
                                                              const std::vector<cl_kernel> &kernels) {
  return translating([&] {
    const std::shared_ptr<bundle_contents> bundle = make_bundle(owner, devices);
    for (cl_kernel each : kernels)
      add_program(*bundle, driver.clGetKernelInfo.get<cl_program>(each, CL_KERNEL_PROGRAM));
    return detail::as_bundle<bundle_state::executable>(make_handle<detail::bundle_handle>(bundle));
  });
}

namespace detail {

using falx::api::state_of;

cl_kernel interop<backend::opencl>::native(const kernel &object) {
  return translating([&] {
    const kernel_state &state = state_of(object);
    const bundle_contents &bundle = state_of(state.bundle);
    context_of(bundle.owner);
    if (!state.code) return retain(static_cast<cl_kernel>(state.made_from.get())).release();
    const auto target = std::ranges::find_if(
        bundle.devices, [&](const device &each) { return why_incompatible(*state.code, each).empty(); });
    return retain(compiled_kernel(*state.code, bundle, *target)).release();
  });
}

std::vector<cl_program> interop<backend::opencl>::native(const bundle_handle &object) {
  return translating([&] {
    const bundle_contents &bundle = state_of(object);
    context_of(bundle.owner);
    std::vector<cl_program> programs;
    programs.reserve(bundle.programs.size());
    for (const std::shared_ptr<void> &each : bundle.programs)
      programs.push_back(static_cast<cl_program>(each.get()));
    for (const kernel_id &code : bundle.kernels)
      for (const device &target : bundle.devices)
        if (is_compatible({code}, target))
          programs.push_back(driver.clGetKernelInfo.get<cl_program>(
              compiled_kernel(state_of(code), bundle, target), CL_KERNEL_PROGRAM));
    for (cl_program &each : programs) each = retain(each).release();
    return programs;
  });
}

kernel interop<backend::opencl>::adopt(cl_kernel native, const context &owner) {
  const bundle_handle bundle = opencl::create_bundle(owner, owner.get_devices(), std::vector{native});
  return translating(
      [&] { return make_handle<kernel>(std::make_shared<kernel_state>(bundle, nullptr, retain(native))); });
}

bundle_handle interop<backend::opencl>::adopt(const std::vector<cl_program> &natives, const context &owner,
                                              const std::vector<device> &devices, bundle_state state) {
  return translating([&] {
    const std::shared_ptr<bundle_contents> bundle = make_bundle(owner, devices);
    for (cl_program each : natives) {
      add_program(*bundle, each);
      if (state_reached(each, devices_of(*bundle).front()) > state)
        falx::fail(error_kind::invalid,
                   "the cl_program is compiled or linked beyond the state of the bundle.");
    }
    advance_programs(*bundle, state);
    return make_handle<bundle_handle>(bundle);
  });
}

} // namespace detail
FALX_END_NAMESPACE
