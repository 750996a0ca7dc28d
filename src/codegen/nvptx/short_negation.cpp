#include "codegen/nvptx/short_negation.hpp"

#include "codegen/nvptx/ptx_text.hpp"

#include <llvm/Support/FormatVariadic.h>

namespace falx::codegen {

using namespace llvm;

std::string wrap_short_negations(StringRef ptx) {
  return rewrite_ptx(ptx, [](const ptx_instruction &instruction) -> std::string {
    if (instruction.operands.size() != 2) return "";
    const StringRef to = instruction.operands[0], from = instruction.operands[1];
    if (instruction.opcode == "neg.s16") return formatv("\tmul.lo.s16 {0}, {1}, -1;", to, from);
    if (instruction.opcode != "abs.s16") return "";
    return formatv("\t{{ .reg .b32 %whole; cvt.s32.s16 %whole, {1}; abs.s32 %whole, %whole; cvt.u16.u32 "
                   "{0}, %whole;\n\t}",
                   to, from);
  });
}

} // namespace falx::codegen
