// What the passes ask about the direct calls of a module.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Module.h>

namespace falx::codegen {

// Those with a body, once for each call.
llvm::SmallVector<llvm::Function *> callees_of(const llvm::Function &function);

// Each cycle of calls has one of these. With them left as calls, inlining comes to an end.
llvm::SetVector<llvm::Function *> heads_of_cycles(llvm::Module &module);

// The groups of functions that call each other, each after those that it calls.
llvm::SmallVector<llvm::SmallVector<llvm::Function *>> recursive_groups(llvm::Module &module);

} // namespace falx::codegen
