// Keeps the program's variables in memory for a debugger. The canonical form needs them in registers, so
// each that can go there gets a mirror, which the kernel only writes.
//
//   %x = alloca i32                    note(variable, 0, %mirror)
//   #dbg_declare(%x, "x")         ->   note(store, %mirror, %value)
//   store %value, %x                   use(%value)
//   use(load %x)
#pragma once

#include "codegen/kernel_module.hpp"

namespace llvm {
class DIExpression;
class DILocalVariable;
} // namespace llvm

namespace falx::codegen {

// Replaces all debug records of variables. A note holds its variable in memory until that is mirrored.
// A variable that is in registers already is left out, unless each of its values is still there.
void note_variables(llvm::Module &module);

// For a flattened kernel. A pointer that is noted leads to the mirror of what it points to.
void mirror_variables(kernel_module &kernel);

// What a note of a variable describes, and how to get there from its address.
std::pair<llvm::DILocalVariable *, llvm::DIExpression *> noted_variable(const llvm::Instruction &call);

// Removes the calls that keep the mirrors from being promoted.
void release_mirrors(llvm::Module &module);

} // namespace falx::codegen
