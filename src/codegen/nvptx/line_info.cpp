#include "codegen/nvptx/line_info.hpp"

#include "codegen/passes/debug_positions.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>

namespace falx::codegen {

using namespace llvm;

namespace {

using positions = SmallVector<std::pair<Instruction *, const DILocation *>, 0>;

// The line on which the outermost of the program's functions opens, which is the kernel.
const DILocation *opening_line(const DILocation *where) {
  while (const DILocation *caller = own_position(where->getInlinedAt())) where = caller;
  DISubprogram *kernel = where->getScope()->getSubprogram();
  return DILocation::get(where->getContext(), kernel->getLine(), 0, kernel);
}

// An instruction without a line goes with the one before it.
positions positions_in(Function &function) {
  positions found;
  const DILocation *last = nullptr;
  for (Instruction &each : instructions(function)) {
    const DILocation *where = own_position(each.getDebugLoc());
    while (where && where->getLine() == 0) where = own_position(where->getInlinedAt());
    if (where && !last)
      for (auto &earlier : found) earlier.second = opening_line(where);
    last = where ? where : last;
    found.emplace_back(&each, last);
  }
  return last ? found : positions();
}

// PTX has no escapes in its strings, and no bytes beyond ASCII.
std::string spelled_for_ptx(StringRef path) {
  std::string text = path.str();
  std::ranges::replace_if(text, [](char each) { return !isPrint(each) || each == '"' || each == '\\'; }, '_');
  return text;
}

} // namespace

void write_line_info(Module &module) {
  if (module.debug_compile_units().empty()) return;
  SmallVector<positions> functions;
  for (Function &function : module)
    if (positions found = positions_in(function); !found.empty()) functions.push_back(std::move(found));
  StripDebugInfo(module);
  if (functions.empty()) return;

  DIBuilder builder(module);
  const auto file_of = [&](const DILocation &where) {
    return builder.createFile(spelled_for_ptx(where.getFilename()), spelled_for_ptx(where.getDirectory()));
  };
  builder.createCompileUnit(DISourceLanguageName(dwarf::DW_LANG_C_plus_plus_14),
                            file_of(*functions.front().front().second), "Falx", true, "", 0, "",
                            DICompileUnit::DebugDirectivesOnly);
  for (const positions &all : functions) {
    const auto [first, start] = all.front();
    DISubprogram *scope = builder.createFunction(
        nullptr, first->getFunction()->getName(), "", file_of(*start), start->getLine(),
        builder.createSubroutineType(builder.getOrCreateTypeArray({})), start->getLine(), DINode::FlagZero,
        DISubprogram::SPFlagDefinition);
    first->getFunction()->setSubprogram(scope);
    for (const auto &[instruction, where] : all)
      instruction->setDebugLoc(DILocation::get(module.getContext(), where->getLine(), where->getColumn(),
                                               builder.createLexicalBlockFile(scope, file_of(*where))));
  }
  builder.finalize();
}

} // namespace falx::codegen
