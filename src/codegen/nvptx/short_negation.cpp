#include "codegen/nvptx/short_negation.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace falx::codegen {

using namespace llvm;

std::string wrap_short_negations(StringRef ptx) {
  std::string result;
  for (const StringRef line : split(ptx.rtrim('\n'), '\n')) {
    const auto [operation, operands] = line.trim().rtrim(';').split(' ');
    const auto [to, from] = operands.trim().split(", ");
    if (operation == "neg.s16")
      result += formatv("\tmul.lo.s16 {0}, {1}, -1;", to, from);
    else if (operation == "abs.s16")
      result += formatv("\t{{ .reg .b32 %whole; cvt.s32.s16 %whole, {1}; abs.s32 %whole, %whole; cvt.u16.u32 "
                        "{0}, %whole;\n\t}",
                        to, from);
    else
      result += line;
    result += '\n';
  }
  return result;
}

} // namespace falx::codegen
