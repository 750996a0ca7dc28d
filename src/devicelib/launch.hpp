// The running kernel's launch block.
#pragma once

#include <falx/builtins.hpp>
#include <falx/kernel_abi.hpp>

// The code generator replaces this call with the kernel's argument block.
extern "C" const falx::launch_block *__falx_arguments();

namespace falx::devicelib {

inline const launch_block &launch() { return *__falx_arguments(); }

template <class T> T pick(uint32_t dimension, T x, T y, T z) {
  if (dimension == 0) return x;
  return dimension == 1 ? y : z;
}

} // namespace falx::devicelib
