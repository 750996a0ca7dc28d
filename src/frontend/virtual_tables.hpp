// What the symbols of a module say about its polymorphic classes.
#pragma once

#include <llvm/IR/Module.h>

namespace falx::frontend {

bool is_virtual_table(const llvm::Value &value);

// In the table's order. Each is a function, an alias of one, or a number; type information is left as zero.
llvm::SmallVector<llvm::Constant *> words_of(const llvm::GlobalVariable &table);

// Leaves each table only those words, as type information would bring host data along.
void trim_virtual_tables(llvm::Module &device);

// Whether it is a destructor or a virtual function. Clang marks only those and constructors as having no
// address of their own.
bool may_be_virtual(const llvm::GlobalValue &function);
// A destructor counts if the module mentions its class's table, or its form that also frees the object.
bool is_virtual(const llvm::GlobalValue &function);

} // namespace falx::frontend
