// The small steps that passes over a whole, inlined kernel share.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace falx::codegen {

// Given a builder at the instruction, it returns the replacement, or null to leave it. For an instruction
// without a result, any value will do.
using instruction_rewrite = llvm::function_ref<llvm::Value *(llvm::IRBuilder<> &, llvm::Instruction &)>;

// The rewrite may split blocks. It goes over what it has added too, until nothing is left to replace.
void rewrite_all(llvm::Function &function, instruction_rewrite rewrite);

// `make` computes the replacement of a use before the given instruction.
void replace_each_use(llvm::Value &value, llvm::function_ref<llvm::Value *(llvm::Instruction &)> make);

// Declares the function if need be.
llvm::CallInst *call_named(llvm::IRBuilder<> &builder, const llvm::Twine &name, llvm::Type *result,
                           llvm::ArrayRef<llvm::Value *> arguments);

llvm::AllocaInst *make_variable(llvm::Function &function, llvm::Type *type);

// The struct that intrinsics with two results return.
llvm::Value *make_pair(llvm::IRBuilder<> &builder, llvm::Value *first, llvm::Value *second);

} // namespace falx::codegen
