// -stdpar, in the spellings of nvc++, AdaptiveCpp and ROCm.
#pragma once

#include <string>
#include <vector>

namespace falx::compiler {

// Replaces those flags with Clang's. The last of them counts.
void translate_stdpar_flags(std::vector<std::string> &arguments);

} // namespace falx::compiler
