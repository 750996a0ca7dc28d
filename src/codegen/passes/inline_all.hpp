// Makes a kernel one function, for targets on which calls are slow or not dependable.
//
//   define @f(i32 noundef %x) noinline   ->   define @f(i32 %x) alwaysinline
#pragma once

#include "codegen/kernel_module.hpp"

namespace falx::codegen {

// Collectives move values word by word, with their padding, which is undefined.
void allow_undefined_values(llvm::Module &module);

// Has `flatten` inline every function. It also keeps the optimiser from adding calls of the C library.
void force_inlining(llvm::Function &entry);

// Throws if the optimised kernel still calls through a pointer, or has a variable-length array.
void check_self_contained(const llvm::Function &entry, bool takes_assembly);

} // namespace falx::codegen
