// Chooses the width of a kernel's threads on an Intel GPU, from what the driver's compiler spills at each.
#pragma once

#include "abi/codegen_request.hpp"
#include "runtime/device.hpp"

namespace falx::runtime {

// `binary` is what the device has made of the request. Returns that, or the same kernel on narrower threads.
std::string with_few_spills(std::string binary, codegen_request request, device &target);

} // namespace falx::runtime
