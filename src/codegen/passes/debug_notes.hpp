// Notes carry a kernel's statements and variables through the pipeline, for a debugger. Unlike LLVM's debug
// records they are instructions, so they keep their places and their operands alive.
//
//   call @falx.note(kind, operands...)   <->   call @llvm.assume(true) ["nest"(kind), "nest"(operand)...]
//
// The second form is hidden: it costs nothing and touches no memory, so it hardly sways LLVM's passes.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace falx::codegen {

enum class note : uint8_t {
  function_start, // these three are statements, at the note's own position
  line_start,
  line_again, // a later part of a line
  variable,   // (number, address)
  store,      // (address, value); these three write what only the debugger reads
  copy,       // (to, from, bytes)
  fill,       // (to, byte, bytes)
};

llvm::CallInst *add_note(llvm::IRBuilder<> &builder, note kind, llvm::ArrayRef<llvm::Value *> operands = {});
// Empty for other values, and for hidden notes.
std::optional<note> note_kind(const llvm::Value &value);
inline llvm::Value *note_operand(const llvm::Instruction &call, unsigned position) {
  return call.getOperand(1 + position);
}

void hide_notes(llvm::Module &module);
void reveal_notes(llvm::Module &module);

// The instructions that would be dead without the hidden notes.
llvm::SmallPtrSet<const llvm::Value *, 32> kept_by_notes(llvm::Function &function);

} // namespace falx::codegen
