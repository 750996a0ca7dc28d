#include "codegen/passes/inline_all.hpp"

#include "codegen/libraries.hpp"
#include "codegen/passes/flatten.hpp"
#include "codegen/passes/load_kernel.hpp"
#include "codegen/passes/messages.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// Collectives move values word by word, with their padding, which is undefined.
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

void load_for_inlining(kernel_module &kernel, Function &entry, const codegen_request &request) {
  Module &module = kernel.module();
  module.setDataLayout("e-i64:64-i128:128-n8:16:32:64");
  entry.addFnAttr("no-builtins");
  load_kernel(kernel, entry, request);
  lower_printf(module);
  kernel.link({libraries::messages, libraries::rare_math});
  StripDebugInfo(module);
  find_extras(module, request.arguments.size);
  for_each(module, allow_undefined_values);
}

void inline_all(kernel_module &kernel, Function &entry, ArrayRef<const char *> parameter_builtins) {
  entry.addFnAttr("no-builtins");
  for (Function &function : kernel.module()) {
    allow_undefined_values(function);
    if (function.isDeclaration() || &function == &entry) continue;
    function.removeFnAttr(Attribute::OptimizeNone);
    function.removeFnAttr(Attribute::NoInline);
    function.addFnAttr(Attribute::AlwaysInline);
  }
  flatten(kernel, entry, parameter_builtins);
}

void check_self_contained(const Function &entry) {
  for (const Instruction &instruction : instructions(entry)) {
    if (const auto *variable = dyn_cast<AllocaInst>(&instruction); variable && !variable->isStaticAlloca())
      throw compile_error("it has a variable-length array, which devices do not allow");
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (!call) continue;
    if (call->isInlineAsm()) throw compile_error("it has inline assembly, which this device cannot run");
    if (!call->getCalledFunction())
      throw compile_error("it calls a function through a pointer, which devices do not allow");
    if (!call->getCalledFunction()->isDeclaration())
      throw compile_error("it calls '" + demangle(call->getCalledFunction()->getName()) +
                          "', which is recursive or variadic; devices allow neither");
  }
}

} // namespace falx::codegen
