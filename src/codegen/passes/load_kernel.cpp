#include "codegen/passes/load_kernel.hpp"

#include "codegen/libraries.hpp"
#include "codegen/passes/math.hpp"

#include <falx/kernel_abi.hpp>

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>

namespace falx::codegen {

using namespace llvm;

namespace {

bool every_target_has(StringRef name) {
  return name.starts_with("__falx_") || is_math_function(name) || name == "printf" || name == "__assert_fail";
}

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

void load_kernel(kernel_module &kernel, Function &item, const codegen_request &request) {
  Module &module = kernel.module();
  IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", &item));
  builder.CreateCall(
      module.getOrInsertFunction(request.kernel.symbol, builder.getVoidTy(), builder.getPtrTy()),
      builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), item.getArg(0),
                                         functor_offset(request.kernel.functor_alignment)));
  if (item.getReturnType()->isVoidTy())
    builder.CreateRetVoid();
  else
    builder.CreateRet(Constant::getNullValue(item.getReturnType()));

  kernel.link(SmallVector<std::string_view>(request.modules.begin(), request.modules.end()));
  kernel.link({libraries::c_library, libraries::complex});

  for (Function &function : module) {
    if (!function.isDeclaration() || function.isIntrinsic() || function.use_empty() ||
        every_target_has(function.getName()))
      continue;
    if (!never_returns(function))
      throw compile_error(
          "it calls '" + demangle(function.getName()) +
          "', which has no definition for devices. Define it in the kernel's file, or declare it "
          "SYCL_EXTERNAL and link the file that defines it.");
    define_as_trap(function);
  }
}

uint64_t argument_block_size(const kernel_description &kernel) {
  return functor_offset(kernel.functor_alignment) + kernel.functor_size;
}

Align argument_block_alignment(const kernel_description &kernel) {
  return Align(std::max<uint64_t>(kernel.functor_alignment, alignof(launch_block)));
}

} // namespace falx::codegen
