#include "api/natives/programs.hpp"

namespace falx::api {
namespace {

native_access &natives_in(const bundle_state &bundle, runtime::device *target = nullptr) {
  return bundle.owner->own(target ? *target : *bundle.devices.front())
      .natives(bundle.devices.front()->facts().backend);
}

void add_program(bundle_state &bundle, void *program) {
  programs_of(bundle).check(program);
  if (std::ranges::count(bundle.programs, program, &native_object::get) == 0)
    bundle.programs.push_back(natives_in(bundle).keep(native_kind::program, program));
}

bundle_ptr make_empty_bundle(context_ptr owner, const device_list &devices) {
  check_devices(*owner, devices);
  return std::make_shared<bundle_state>(std::move(owner), devices);
}

// Lets the bundle's SYCL kernels call the objects' functions. Kernels live until the process ends.
void link_kernels(bundle_state &bundle, const std::vector<void *> &objects) {
  const runtime::native_linker linker = [objects, kept = bundle.programs](runtime::device &target,
                                                                          const std::string &code) {
    return target.path().natives->programs()->link_with(code, objects);
  };
  for (const runtime::kernel *code : bundle.kernels)
    if (!code->home().imports.empty()) bundle.linked[code->tag()] = new runtime::kernel(*code, linker);
}

void *compiled_kernel(runtime::kernel &code, const bundle_state &bundle, runtime::device &target) {
  native_programs &programs = programs_of(bundle, &target);
  return programs.kernel_of(bundle.version_of(code).variants_on(bundle.owner->own(target)).generic());
}

} // namespace

native_programs &programs_of(const bundle_state &bundle, runtime::device *target) {
  native_programs *programs = natives_in(bundle, target).programs();
  if (!programs)
    fail(error_kind::feature_not_supported, bundle.devices.front()->label(),
         " has no native programs or kernels.");
  return *programs;
}

void advance_programs(bundle_state &bundle, sycl::bundle_state state) {
  using enum sycl::bundle_state;
  if (bundle.programs.empty() || state == input) return;
  native_programs &driver = programs_of(bundle);
  std::vector<void *> devices;
  devices.reserve(bundle.devices.size());
  for (runtime::device *each : bundle.devices) devices.push_back(natives_in(bundle, each).device());
  std::vector<native_object> finished;
  std::vector<void *> objects;
  for (const native_object &each : bundle.programs) {
    const sycl::bundle_state reached = driver.state_of(each.get());
    const bool is_built_alone =
        reached == input && state == executable && bundle.programs.size() == 1 && bundle.kernels.empty();
    if (is_built_alone)
      driver.build(each.get(), devices);
    else if (reached == input)
      driver.compile(each.get(), devices);
    if (is_built_alone || reached == executable)
      finished.push_back(each);
    else
      objects.push_back(each.get());
  }
  if (state == object || objects.empty()) return;
  finished.push_back(driver.link(objects, devices));
  link_kernels(bundle, objects);
  bundle.programs = std::move(finished);
}

bundle_ptr adopt_programs(context_ptr owner, const device_list &devices, std::span<void *const> programs,
                          sycl::bundle_state state) {
  bundle_ptr bundle = make_empty_bundle(std::move(owner), devices);
  for (void *each : programs) {
    add_program(*bundle, each);
    if (programs_of(*bundle).state_of(each) > state)
      fail(error_kind::invalid, "the native program is compiled or linked beyond the state of the bundle.");
  }
  advance_programs(*bundle, state);
  return bundle;
}

bundle_ptr adopt_kernels(context_ptr owner, const device_list &devices, std::span<void *const> kernels) {
  bundle_ptr bundle = make_empty_bundle(std::move(owner), devices);
  for (void *each : kernels) add_program(*bundle, programs_of(*bundle).program_of(each));
  return bundle;
}

void *native_kernel_of(const kernel_state &kernel) {
  if (!kernel.code) return kernel.made_from.get();
  runtime::device *target = *std::ranges::find_if(
      kernel.bundle->devices, [&](const runtime::device *each) { return runs_on(*kernel.code, *each); });
  return compiled_kernel(*kernel.code, *kernel.bundle, *target);
}

std::vector<void *> native_programs_of(const bundle_state &bundle) {
  std::vector<void *> programs;
  programs.reserve(bundle.programs.size());
  for (const native_object &each : bundle.programs) programs.push_back(each.get());
  for (runtime::kernel *code : bundle.kernels)
    for (runtime::device *target : bundle.devices)
      if (runs_on(*code, *target))
        programs.push_back(programs_of(bundle).program_of(compiled_kernel(*code, bundle, *target)));
  return programs;
}

} // namespace falx::api
