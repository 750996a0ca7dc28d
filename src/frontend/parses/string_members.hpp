// The standard library declares std::string as an `extern template`, and so leaves most of its members to the
// shared library. Every parse but the host's instantiates them.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

bool is_string_member(llvm::StringRef name);

// Whether it calls such a member, and has no definition.
bool lacks_string_members(const llvm::Module &device);

// The host's code with those members, and with line tables or more. Null if the parse fails.
std::unique_ptr<llvm::Module> parse_with_string_members(const llvm::Module &host);

} // namespace falx::frontend
