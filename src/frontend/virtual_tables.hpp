// Lets kernels make objects of polymorphic classes. They make no virtual calls, so all that they need of a
// virtual table is the offsets of virtual bases.
//
//   [offset, @type_info, @method]   ->   [offset, null, null]
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

bool is_virtual_table(const llvm::Value &value);

// Nulls the functions and type information in each table, which would bring host code along.
void empty_virtual_tables(llvm::Module &device);

} // namespace falx::frontend
