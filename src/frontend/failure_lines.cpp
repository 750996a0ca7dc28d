#include "frontend/failure_lines.hpp"

#include "abi/builtin_table.hpp"
#include "abi/device_library.hpp"
#include "frontend/standard_library.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Path.h>

namespace falx::frontend {
namespace {

using namespace llvm;

bool is_note(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && call->getCalledOperand()->getName() == builtin::note_line;
}

template <class Body> auto notes_in(Body &function) {
  return make_filter_range(instructions(function), is_note);
}

StringRef text_of(const Instruction &note) {
  StringRef text;
  getConstantStringInfo(note.getOperand(0), text);
  return text;
}

std::string line_of(const CallInst &call) {
  const DISubprogram *owner = call.getFunction()->getSubprogram();
  if (!owner) return {};
  const DILocation *where = call.getDebugLoc();
  while (where && where->getInlinedAt()) where = where->getInlinedAt();
  const bool has_line = where && where->getLine() != 0;
  return (sys::path::filename(has_line ? where->getFilename() : owner->getFilename()) + ":" +
          Twine(has_line ? where->getLine() : owner->getLine()))
      .str();
}

Instruction &add_note(CallInst &call) {
  IRBuilder<> builder(&call);
  return *builder.CreateCall(
      call.getModule()->getOrInsertFunction(builtin::note_line, builder.getVoidTy(), builder.getPtrTy()),
      builder.CreateGlobalString(line_of(call), "line"));
}

void set_text(Instruction &note, StringRef text) {
  cast<GlobalVariable>(note.getOperand(0))
      ->replaceInitializer(ConstantDataArray::getString(note.getContext(), text));
}

void name_file_if_empty(Instruction &note) {
  if (text_of(note).empty()) set_text(note, sys::path::filename(note.getModule()->getSourceFileName()));
}

} // namespace

void note_failure_lines(Module &device) {
  SetVector<Function *> failing; // without a step through the program's own code
  for (Function &function : device)
    if (function.isDeclaration() && may_fail(function.getName())) failing.insert(&function);
  for (size_t next = 0; next < failing.size(); ++next)
    for (User *user : failing[next]->users()) {
      auto *call = dyn_cast<CallInst>(user);
      if (!call) continue;
      if (Function *caller = call->getFunction();
          is_from_standard_library(*caller) || is_from_sycl(*caller)) {
        failing.insert(caller);
        continue;
      }
      add_note(*call);
    }
}

void note_failure_line(CallInst &failure) { name_file_if_empty(add_note(failure)); }

void settle_for_file_name(Function &function) {
  for (Instruction &note : notes_in(function)) name_file_if_empty(note);
}

bool lacks_failure_lines(const Module &device) {
  const Function *note = device.getFunction(builtin::note_line);
  return note &&
         any_of(note->users(), [](const User *call) { return text_of(cast<Instruction>(*call)).empty(); });
}

void copy_failure_lines(Module &device, const Module &positioned) {
  for (Function &function : device) {
    const Function *same = positioned.getFunction(function.getName());
    if (!same || same == &function) continue;
    for (auto [note, source] : zip(notes_in(function), notes_in(*same))) set_text(note, text_of(source));
  }
}

} // namespace falx::frontend
