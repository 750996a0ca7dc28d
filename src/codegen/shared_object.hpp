// Links a kernel's object file into a shared object, against this machine's C and math libraries.
#pragma once

#include <string>
#include <vector>

namespace falx::codegen {

std::string link_shared_object(const std::string &object);
// With these libraries in place of the system's.
std::string link_shared_object(const std::string &object, const std::vector<std::string> &libraries);

} // namespace falx::codegen
