// The flags of icpx and acpp that Clang does not know, or takes to mean something else.
#pragma once

#include "tools/compiler/targets.hpp"

namespace falx::compiler {

// Returns the arguments in Clang's terms, and adds the targets that they name. Throws on what Falx cannot do.
std::vector<std::string> translate_flags(const std::vector<std::string> &given, target_list &targets);

// As a shell would, without expanding anything.
std::vector<std::string> split_words(llvm::StringRef text);

} // namespace falx::compiler
