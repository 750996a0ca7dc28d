#include "codegen/passes/load_kernel.hpp"

#include "abi/device_library.hpp"
#include "codegen/libraries.hpp"
#include "codegen/passes/computed_gotos.hpp"
#include "codegen/passes/host_constructs.hpp"
#include "codegen/passes/private_captures.hpp"
#include "codegen/passes/range_ids.hpp"

#include <falx/kernel_abi.hpp>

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

void place_constants(Module &module, const argument_layout &layout) {
  for (CallInst *call : calls_of(module, builtin::constant_with_key)) {
    const auto placed = std::ranges::find(
        layout.constants, cast<ConstantInt>(call->getArgOperand(0))->getZExtValue(), &placed_constant::key);
    if (placed == layout.constants.end())
      throw compile_error(
          "it reads a specialization constant in a library that was loaded after its first launch");
    IRBuilder<> builder(call);
    Value *block = builder.CreateCall(module.getOrInsertFunction(builtin::arguments, builder.getPtrTy()));
    call->replaceAllUsesWith(builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), block, placed->offset));
    call->eraseFromParent();
  }
}

// abort, and the helpers with which the standard library reports a broken precondition.
void define_as_trap(Function &function) {
  IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function));
  builder.CreateIntrinsic(Intrinsic::trap, {});
  builder.CreateUnreachable();
}

} // namespace

bool is_import(const Function &function) { return function.hasMetadata(import_mark); }

void load_kernel(kernel_module &kernel, Function &item, const codegen_request &request) {
  Module &module = kernel.module();
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", &item));
  CallInst *body = builder.CreateCall(
      module.getOrInsertFunction(request.kernel.symbol, builder.getVoidTy(), builder.getPtrTy()),
      builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), item.getArg(0),
                                         functor_offset(request.kernel.functor_alignment)));
  if (item.getReturnType()->isVoidTy())
    builder.CreateRetVoid();
  else
    builder.CreateRet(Constant::getNullValue(item.getReturnType()));

  kernel.link(SmallVector<std::string_view>(request.modules.begin(), request.modules.end()));
  lower_computed_gotos(module);
  remove_host_constructs(kernel, request);
  kernel.link({libraries::c_library, libraries::complex});
  place_constants(module, request.arguments);
  copy_captures_if_observable(*body, request.kernel.functor_size, Align(request.kernel.functor_alignment));
  if (request.kernel.kind == launch_kind::range) define_range_ids(module);

  for (Function &function : module) {
    if (!function.isDeclaration() || function.isIntrinsic() || function.use_empty()) continue;
    if (is_reserved_name(function.getName()) && !find_builtin(function.getName()))
      throw compile_error("it calls the builtin '" + function.getName().str() +
                          "', which this version of Falx lacks. Run it with the Falx that compiled it.");
    if (devices_have(function.getName())) continue;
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
