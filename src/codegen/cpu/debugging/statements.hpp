// Notes where each of the program's own lines starts, so that a debugger can stop there whatever becomes of
// the line's code.
//
//   a = 1;            note(function_start); a = 1;
//   b = f(a);    ->   note(line_start); t = f(a); note(line_again); b = t;
#pragma once

#include <llvm/IR/Module.h>

namespace falx::codegen {

// Whether any of its code was compiled with -g and no -O.
bool is_built_for_debugger(const llvm::Module &module);

void note_statements(llvm::Module &module);

} // namespace falx::codegen
