// The code that the running program and its libraries had compiled ahead of time.
#pragma once

#include "abi/precompiled.hpp"

namespace falx::runtime {

// Cheap: the bytes are read when they are first needed.
void register_code(std::string_view bytes);
void unregister_code(std::string_view bytes);

// One that gives the bits of this Falx's generator. If there is none and it need not be `exact`, that for the
// newest architecture that the target can run.
std::optional<precompiled_kernel> find_precompiled(const codegen_request &request, bool exact);

} // namespace falx::runtime
