// Lets Clang parse one GPU vendor's code for the host's triple.
//
// Types, calls and address spaces then stay as in every other parse, so the result can be linked with
// portable code. The vendor adds its macros, its builtins and the constraints of its assembly.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>

namespace falx::frontend {

// Call it once the compiler has the host's target, and before it has a preprocessor.
void add_vendor_target(clang::CompilerInstance &compiler, const std::string &architecture);

// Clang maps most builtins to the intrinsics of its own triple alone. This makes those ordinary calls, which
// the code generator maps. It must come before the consumer that generates code.
std::unique_ptr<clang::ASTConsumer> make_builtin_releaser();

} // namespace falx::frontend
