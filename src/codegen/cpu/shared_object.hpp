// Links a kernel's object file into a shared object, against this machine's C and math libraries.
#pragma once

#include <string>

namespace falx::codegen {

std::string link_shared_object(const std::string &object);

} // namespace falx::codegen
