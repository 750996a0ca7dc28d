// Takes pointers from the host's model, with one address space and typed offsets, to SPIR-V's.
//
//   %q = load ptr, ptr %p              ->   %q = inttoptr (load i64, ptr addrspace(4) %p)
//   getelementptr float, ptr %q, %i    ->   getelementptr i8, ptr addrspace(4) %q, (mul %i, 4)
#pragma once

#include <llvm/IR/Function.h>

namespace falx::codegen::spirv {

// Answers __falx_address_space_of where the pointer's origin is known, and returns whether it did.
bool fold_address_space_queries(llvm::Function &entry);
// The others compare addresses. `local_bytes` is the size of the entry's second parameter.
void lower_address_space_queries(llvm::Function &entry, llvm::Instruction &local_bytes);

// Afterwards offsets are in bytes, and pointers are integers wherever they are stored or compared. Those in
// the argument block are global.
void simplify_pointers(llvm::Function &entry);

// Makes the host's address space the generic one. `stored_only` types become integers on the way.
void make_pointers_generic(llvm::Function &entry, llvm::ArrayRef<llvm::Type *> stored_only);

} // namespace falx::codegen::spirv
