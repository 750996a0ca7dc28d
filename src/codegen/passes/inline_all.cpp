#include "codegen/passes/inline_all.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::codegen {

using namespace llvm;

namespace {

void allow_undefined_values(Function &function) {
  for (Argument &parameter : function.args()) parameter.removeAttr(Attribute::NoUndef);
  function.removeRetAttr(Attribute::NoUndef);
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction)) {
      call->removeFnAttr(Attribute::NoInline);
      call->removeRetAttr(Attribute::NoUndef);
      for (unsigned index = 0; index < call->arg_size(); ++index)
        call->removeParamAttr(index, Attribute::NoUndef);
    }
}

} // namespace

void allow_undefined_values(Module &module) {
  for (Function &function : module) allow_undefined_values(function);
}

void force_inlining(Function &entry) {
  entry.addFnAttr("no-builtins");
  for (Function &function : *entry.getParent()) {
    allow_undefined_values(function);
    if (function.isDeclaration() || &function == &entry) continue;
    function.removeFnAttr(Attribute::OptimizeNone);
    function.removeFnAttr(Attribute::NoInline);
    function.addFnAttr(Attribute::AlwaysInline);
  }
}

void check_self_contained(const Function &entry, bool takes_assembly) {
  for (const Instruction &instruction : instructions(entry)) {
    if (const auto *variable = dyn_cast<AllocaInst>(&instruction); variable && !variable->isStaticAlloca())
      throw compile_error("it has a variable-length array, which devices do not allow");
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (!call || (takes_assembly && call->isInlineAsm())) continue;
    if (call->isInlineAsm()) throw compile_error("it has inline assembly, which this device cannot run");
    if (!call->getCalledFunction())
      throw compile_error("it calls a function through a pointer, which devices do not allow");
    if (!call->getCalledFunction()->isDeclaration())
      throw compile_error("it calls '" + demangle(call->getCalledFunction()->getName()) +
                          "', which is recursive or variadic; devices allow neither");
  }
}

} // namespace falx::codegen
