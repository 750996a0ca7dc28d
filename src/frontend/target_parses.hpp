// Runs the parses of a file that tests __SYCL_DEVICE_ONLY__ or a target's macro.
#pragma once

#include "frontend/device_code.hpp"

namespace falx::frontend {

// Returns the portable code and then each vendor's, or nothing after an error. If only vendors can compile
// the file, the first has their kernels and no module.
std::vector<device_code> parse_for_targets(llvm::Module &host, const device_roots &of_host);

} // namespace falx::frontend
