// Gives each failure the last line of the program's own code that leads to it, with or without -g.
//
//   table.at(i)   ->   __falx_note_line("blur.cpp:9"); table.at(i)
#pragma once

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace falx::frontend {

// The notes are empty where the module has no debug information.
void note_failure_lines(llvm::Module &device);
// For a failure that is added later. Without debug information, the note has the name of the file.
void note_failure_line(llvm::CallInst &failure);
// Puts that name in the function's empty notes, which spares its file another parse.
void settle_for_file_name(llvm::Function &function);
bool lacks_failure_lines(const llvm::Module &device);
// `positioned` is the same code from a parse with line tables.
void copy_failure_lines(llvm::Module &device, const llvm::Module &positioned);

} // namespace falx::frontend
