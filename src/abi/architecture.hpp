// The number of an architecture, as in falx/architectures.hpp.
#pragma once

#include <falx/architectures.hpp>

#include <string_view>

namespace falx {

// Of "sm_90" or "gfx90a". Zero for any other name.
uint64_t gpu_architecture_named(std::string_view name);

} // namespace falx
