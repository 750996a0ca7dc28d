// Goes over PTX instruction by instruction. The workarounds that use it concern what LLVM's instruction
// selection makes, which no pass on the IR can see or prevent, and the back end takes no machine passes from
// outside.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace falx::codegen {

struct ptx_instruction {
  llvm::StringRef opcode; // with its modifiers, as in "st.global.b8"
  // The elements of a vector count one by one. All are parts of `text`.
  llvm::SmallVector<llvm::StringRef> operands;
  llvm::StringRef text; // the line, from the opcode on
};

// `rewrite` returns the text for the instruction's line, or an empty one to leave it.
std::string rewrite_ptx(llvm::StringRef ptx,
                        llvm::function_ref<std::string(const ptx_instruction &)> rewrite);

} // namespace falx::codegen
