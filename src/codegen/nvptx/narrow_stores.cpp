#include "codegen/nvptx/narrow_stores.hpp"

#include "codegen/nvptx/ptx_text.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FormatVariadic.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// 0 for anything but the registers that LLVM names.
unsigned register_width(StringRef operand) {
  return StringSwitch<unsigned>(operand.rtrim("0123456789"))
      .Case("%rs", 16)
      .Case("%r", 32)
      .Case("%rd", 64)
      .Default(0);
}

std::string narrow(const ptx_instruction &store) {
  StringRef type = store.opcode.rsplit('.').second;
  unsigned width = 0;
  if (!store.opcode.starts_with("st.") || store.operands.empty() ||
      !(type.consume_front("b") || type.consume_front("u")) || type.getAsInteger(10, width))
    return "";
  std::string conversions, text;
  const char *copied = store.text.begin();
  for (const auto &[position, value] : drop_begin(enumerate(store.operands))) {
    if (register_width(value) <= width) continue;
    const std::string low = "%low" + std::to_string(position);
    conversions +=
        formatv(".reg .b{0} {1}; cvt.u{0}.u{2} {1}, {3}; ", width, low, register_width(value), value);
    text.append(copied, value.begin()).append(low);
    copied = value.end();
  }
  return conversions.empty() ? "" : "\t{ " + conversions + text.append(copied, store.text.end()) + "\n\t}";
}

} // namespace

std::string narrow_stored_registers(StringRef ptx) { return rewrite_ptx(ptx, narrow); }

} // namespace falx::codegen
