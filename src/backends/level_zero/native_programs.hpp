// The program's own modules and kernels.
#pragma once

#include "backends/level_zero/level_zero_executor.hpp"
#include "device/natives.hpp"

namespace falx::level_zero {

std::unique_ptr<native_programs> make_native_programs(level_zero_executor &engine);

} // namespace falx::level_zero
