// The program's own allocations, from which it makes buffers.
#pragma once

#include "backends/level_zero/level_zero_executor.hpp"
#include "device/natives.hpp"

namespace falx::level_zero {

std::unique_ptr<native_contents> make_native_contents(level_zero_executor &engine);

} // namespace falx::level_zero
