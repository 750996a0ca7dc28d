// Kernels that were compiled ahead of time, as a program stores them.
#pragma once

#include "abi/codegen_request.hpp"

namespace falx {

// Each kernel carries it. It covers how a back end loads and calls the code, and a later Falx goes on reading
// each released one. A key that an older Falx may skip needs no new version.
inline constexpr uint32_t precompiled_version = 1;

// A kernel's generic form, for one target.
struct precompiled_kernel {
  std::string image_hash;
  std::string symbol;
  target_family family = target_family::cpu;
  std::string architecture;
  argument_layout arguments;
  std::string code; // as in a codegen_reply
  // With the architecture, these decide whether it gives the bits of code that is compiled at run time.
  std::string falx_version;
  std::string arithmetic; // as in a target_description
  // The code as a back end loads it, if that takes another step and the toolkit was at hand.
  std::string finished_code;
};

std::string write_precompiled(const std::vector<precompiled_kernel> &kernels);
// Leaves out those of a newer version, which are then compiled from their images. Throws std::runtime_error
// if the bytes are damaged.
std::vector<precompiled_kernel> read_precompiled(std::string_view bytes);

} // namespace falx
