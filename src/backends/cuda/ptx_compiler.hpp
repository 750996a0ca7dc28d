// The two ways in which the driver turns PTX into a cubin.
#pragma once

#include "backends/cuda/context.hpp"

namespace falx::cuda {

// The driver's linker calls the slow paths of divisions and roots as it would any external function, which
// costs the kernel registers. So this asks the driver's compiler for a whole program wherever it can. That
// needs no context, and can run while one is being made.
std::string make_cubin(std::string ptx, context &gpu, const std::string &architecture);

} // namespace falx::cuda
