// A device's SYCL information descriptors, as properties to list.
#pragma once

#include "runtime/device.hpp"

#include <sycl/device.hpp>

namespace falx::tools {

runtime::device &device_behind(const sycl::device &handle);

std::vector<property> sycl_properties(runtime::device &subject);

// Without its note. Flags are joined by `between`, and booleans are `yes` and `no`.
std::string spell_value(const property &shown, const char *between, const char *yes, const char *no);

} // namespace falx::tools
