#include "codegen/cpu/vector_math.hpp"

#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/StringSaver.h>

namespace falx::codegen {

using namespace llvm;

namespace {

struct vector_unit {
  const char *feature;
  char abi_letter;
  unsigned bytes;
};

constexpr vector_unit x86_units[] = {
    {"+sse2", 'b', 16}, {"+avx2", 'd', 32}, {"+avx512f,-prefer-256-bit", 'e', 64}};

// Those whose vector versions stay within SYCL's error bounds.
constexpr StringLiteral unary[] = {"acos", "acosh", "asin", "asinh", "atan", "atanh", "cos",  "cosh",
                                   "erf",  "erfc",  "exp",  "exp10", "exp2", "expm1", "log",  "log10",
                                   "log2", "sin",   "sinh", "tan",   "tanh", "cbrt",  "log1p"};
constexpr StringLiteral binary[] = {"atan2", "hypot", "pow"};

} // namespace

void add_vector_math(TargetLibraryInfoImpl &library, const TargetMachine &machine) {
  if (!machine.getTargetTriple().isX86()) return;
  static BumpPtrAllocator storage;
  static UniqueStringSaver names(storage);

  std::vector<VecDesc> functions;
  const auto add = [&](const vector_unit &unit, StringRef name, StringRef parameters) {
    for (const unsigned bits : {32, 64}) {
      const unsigned lanes = unit.bytes * 8 / bits;
      const std::string scalar = name.str() + (bits == 32 ? "f" : "");
      const std::string vector = formatv("_ZGV{0}N{1}{2}_{3}", unit.abi_letter, lanes, parameters, scalar);
      for (const std::string &spelling : {scalar, formatv("llvm.{0}.f{1}", name, bits).str()})
        functions.emplace_back(names.save(spelling), names.save(vector), ElementCount::getFixed(lanes), false,
                               names.save(formatv("_ZGV_LLVM_N{0}{1}", lanes, parameters).str()),
                               std::nullopt);
    }
  };
  for (const vector_unit &unit : x86_units) {
    if (!machine.getMCSubtargetInfo()->checkFeatures(unit.feature)) continue;
    for (const StringRef name : unary) add(unit, name, "v");
    for (const StringRef name : binary) add(unit, name, "vv");
  }
  library.addVectorizableFunctions(functions);
}

} // namespace falx::codegen
