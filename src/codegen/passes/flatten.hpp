// Inlines into one function all code that depends on which work-item runs it.
//
//   int id() { return __falx_local_id(0); }
//   void item() { use(id()); }                ->   void item() { use(__falx_local_id(0)); }
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// Makes a builtin an ordinary function, which neither of these inlines. It must call no builtin that depends
// on the work-item or the launch.
void keep_as_call(llvm::Function &function);

void stop_inlining(llvm::Function &function);

// Has `flatten` inline all calls that have bodies, unless the kernel is huge.
void request_inlining(kernel_module &kernel, llvm::Function &item);

// Marks for inlining all that reach a builtin, which is the first step of `flatten`.
void mark_builtin_users(llvm::Function &item);

// Afterwards only `item`, such functions, recursive ones and those whose address is taken call builtins.
// Barriers and collectives are convergent.
void flatten(kernel_module &kernel, llvm::Function &item);
// The same, also if `item` has nothing to inline. A range kernel's body is a function of its own for a while.
void flatten_everywhere(kernel_module &kernel, llvm::Function &item);

// For a flattened `item`: replaces each of the builtins with the parameter at the same position.
void bind_parameters(llvm::Function &item, llvm::ArrayRef<const char *> parameter_builtins);

} // namespace falx::codegen
