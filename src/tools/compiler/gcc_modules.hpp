// The flags for C++20 modules that CMake writes for g++, in Clang's terms.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace falx::compiler {

bool is_gcc_module_flag(llvm::StringRef argument);

// Replaces a module mapper with the files that it names. Throws if g++ has made one of those.
void translate_gcc_modules(std::vector<std::string> &arguments);

} // namespace falx::compiler
