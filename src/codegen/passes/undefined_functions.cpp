#include "codegen/passes/undefined_functions.hpp"

#include "abi/device_library.hpp"
#include "codegen/kernel_module.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr char import_mark[] = "falx.import";

// Under sanitizers, Clang leaves out the attribute, but still ends the block.
bool never_returns(const Function &function) {
  return function.doesNotReturn() || all_of(function.users(), [](const User *user) {
           const auto *call = dyn_cast<CallInst>(user);
           const Instruction *next = call ? call->getNextNode() : nullptr;
           while (isa_and_nonnull<BranchInst>(next) && next->getParent()->getSingleSuccessor() &&
                  next->getSuccessor(0)->getSinglePredecessor())
             next = &next->getSuccessor(0)->front();
           return isa_and_nonnull<UnreachableInst>(next);
         });
}

// abort, and the helpers with which the standard library reports a broken precondition.
void define_as_trap(Function &function) {
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  builder.CreateIntrinsic(Intrinsic::trap, {});
  builder.CreateUnreachable();
}

} // namespace

bool is_import(const Function &function) { return function.hasMetadata(import_mark); }

void resolve_undefined(Module &module, const codegen_request &request) {
  for (Function &function : module) {
    if (!function.isDeclaration() || function.isIntrinsic() || function.use_empty()) continue;
    if (is_reserved_name(function.getName()) && !find_builtin(function.getName()))
      throw compile_error("it calls the builtin '" + function.getName().str() +
                          "', which this version of Falx lacks. Run it with the Falx that compiled it.");
    if (devices_have(function.getName()) || vendor_has(request.target.architecture, function.getName()))
      continue;
    if (request.imports && !never_returns(function) && !function.getName().starts_with("_Z")) {
      function.setMetadata(import_mark, MDNode::get(module.getContext(), {}));
      function.setConvergent();
      continue;
    }
    if (!never_returns(function))
      throw compile_error(
          "it calls '" + demangle(function.getName()) +
          "', which has no definition for devices. Define it in the kernel's file, or declare it "
          "SYCL_EXTERNAL and link the file that defines it.");
    define_as_trap(function);
  }
}

} // namespace falx::codegen
