// CUDA's own objects, for programs that call CUDA libraries.
#pragma once

#include "backends/cuda/context.hpp"

namespace falx::cuda {

std::shared_ptr<native_access> make_native_access(context &gpu);

} // namespace falx::cuda
