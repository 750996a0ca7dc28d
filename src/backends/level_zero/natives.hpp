// Level Zero's own objects, for programs that call it themselves.
#pragma once

#include "backends/level_zero/level_zero_executor.hpp"
#include "device/natives.hpp"

namespace falx::level_zero {

std::shared_ptr<native_access> make_native_access(level_zero_executor &engine);

} // namespace falx::level_zero
