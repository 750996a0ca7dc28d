// Replaces each read of a virtual table with a builtin, as a device has only the table's host address.
//
//   assume(type.test(%table, "Shape")); %f = load (%table + 8)   ->   %f = __falx_virtual_function(%table,
//   Shape, 8) %base = %object + load (%table - 24)                         ->   %base = %object +
//   __falx_table_offset(%table, -24)
//
// Clang names the class of each virtual call, and the classes of each table, only for whole-program
// optimisation. The plugin turns that on, and takes the tests out of the host's code again.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace falx::frontend {

// Calls one of those builtins, which read no memory.
llvm::CallInst *call_lookup(llvm::IRBuilder<> &builder, llvm::StringRef name, llvm::Type *result,
                            llvm::ArrayRef<llvm::Value *> arguments);

// It also turns the classes in each table's !type into numbers.
void lower_table_reads(llvm::Module &device);

// Unless the program has asked for them.
void remove_type_tests(llvm::Module &host);

} // namespace falx::frontend
