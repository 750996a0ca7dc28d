// What kernels and bundles do when they hold a back end's own programs.
#pragma once

#include "api/bundle.hpp"

namespace falx::api {

// Those of `target` in the bundle's context, or else of the bundle's first device. Throws if there are none.
native_programs &programs_of(const bundle_state &bundle, runtime::device *target = nullptr);

// Compiles or links the bundle's programs, if it has any, for its devices.
void advance_programs(bundle_state &bundle, sycl::bundle_state state);

bundle_ptr adopt_programs(context_ptr owner, const device_list &devices, std::span<void *const> programs,
                          sycl::bundle_state state);
// A bundle of the kernels' programs.
bundle_ptr adopt_kernels(context_ptr owner, const device_list &devices, std::span<void *const> kernels);

// These retain nothing.
void *native_kernel_of(const kernel_state &kernel);
std::vector<void *> native_programs_of(const bundle_state &bundle);

} // namespace falx::api
