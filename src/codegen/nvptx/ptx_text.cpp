#include "codegen/nvptx/ptx_text.hpp"

#include <llvm/ADT/StringExtras.h>

namespace falx::codegen {

using namespace llvm;

std::string rewrite_ptx(StringRef ptx, function_ref<std::string(const ptx_instruction &)> rewrite) {
  std::string result;
  for (const StringRef line : split(ptx.rtrim('\n'), '\n')) {
    ptx_instruction instruction{.text = line.ltrim()};
    SplitString(instruction.text.split(';').first, instruction.operands, " \t,{}");
    std::string replacement;
    if (instruction.text.contains(';') && !instruction.operands.empty() &&
        isAlpha(instruction.text.front())) {
      instruction.opcode = instruction.operands.front();
      instruction.operands.erase(instruction.operands.begin());
      replacement = rewrite(instruction);
    }
    result.append(replacement.empty() ? line : StringRef(replacement)).append("\n");
  }
  return result;
}

} // namespace falx::codegen
