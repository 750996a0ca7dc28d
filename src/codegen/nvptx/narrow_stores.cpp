#include "codegen/nvptx/narrow_stores.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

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

std::string narrow(StringRef line) {
  // Up to the values, the width, the values, and the rest.
  static const Regex store(R"(^(.st\.[a-z0-9.]*[bu](8|16|32)[[:space:]]+\[[^]]*\], \{?)([^};]*)(.*)$)");
  SmallVector<StringRef, 5> parts;
  if (!line.starts_with("\tst.") || !store.match(line, &parts)) return line.str();
  const unsigned width = std::stoi(parts[2].str());
  std::string conversions;
  SmallVector<std::string> values;
  for (const StringRef value : split(parts[3], ", ")) {
    values.push_back(value.str());
    if (register_width(value) <= width) continue;
    values.back() = "%low" + std::to_string(values.size());
    conversions += formatv(".reg .b{0} {1}; cvt.u{0}.u{2} {1}, {3}; ", width, values.back(),
                           register_width(value), value);
  }
  if (conversions.empty()) return line.str();
  return ("\t{ " + conversions + parts[1].ltrim() + join(values, ", ") + parts[4] + "\n\t}").str();
}

} // namespace

std::string narrow_stored_registers(StringRef ptx) {
  std::string result;
  for (const StringRef line : split(ptx.rtrim('\n'), '\n')) result += narrow(line) + '\n';
  return result;
}

} // namespace falx::codegen
