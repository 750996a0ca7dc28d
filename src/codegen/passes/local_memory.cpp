#include "codegen/passes/local_memory.hpp"

#include "codegen/kernel_module.hpp"

#include <falx/kernel_abi.hpp>

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// Each call of a function that must be inlined is a call site of its own.
void separate_call_sites(Module &module) {
  SetVector<Function *> holders;
  for (CallInst *call : calls_of(module, builtin::static_local_memory))
    if (call->getFunction()->hasFnAttribute(Attribute::AlwaysInline)) holders.insert(call->getFunction());
  for (Function *holder : holders) {
    for (CallInst *call : calls_of(module, holder->getName())) {
      InlineFunctionInfo unused;
      InlineFunction(*call, unused);
    }
    if (holder->use_empty()) holder->eraseFromParent();
  }
}

GlobalVariable *declare_block(IRBuilder<> &builder, uint64_t bytes, Align alignment) {
  constexpr unsigned local_address_space = 3;
  Module &module = *builder.GetInsertBlock()->getModule();
  auto *block = new GlobalVariable(
      module, ArrayType::get(builder.getInt8Ty(), bytes), false, GlobalValue::ExternalLinkage, nullptr,
      "local" + Twine(module.global_size()), nullptr, GlobalValue::NotThreadLocal, local_address_space);
  block->setAlignment(alignment);
  return block;
}

} // namespace

Value *gpu_local_memory::static_block(IRBuilder<> &builder, uint64_t bytes, Align alignment) {
  GlobalVariable *block = declare_block(builder, bytes, alignment);
  block->setLinkage(GlobalValue::InternalLinkage);
  block->setInitializer(UndefValue::get(block->getValueType()));
  return builder.CreateAddrSpaceCast(block, builder.getPtrTy());
}

Value *gpu_local_memory::accessor_block(IRBuilder<> &builder) {
  if (!dynamic_) dynamic_ = declare_block(builder, 0, Align(local_memory_alignment));
  return builder.CreateAddrSpaceCast(dynamic_, builder.getPtrTy());
}

void place_local_memory(Module &module, local_memory_layout &layout) {
  separate_call_sites(module);
  for (CallInst *call : calls_of(module, builtin::static_local_memory)) {
    IRBuilder<> builder(call);
    const auto argument = [&](unsigned position) {
      return cast<ConstantInt>(call->getArgOperand(position))->getZExtValue();
    };
    call->replaceAllUsesWith(layout.static_block(builder, argument(0), Align(argument(1))));
    call->eraseFromParent();
  }
  for (CallInst *call : calls_of(module, builtin::local_memory)) {
    IRBuilder<> builder(call);
    call->replaceAllUsesWith(layout.accessor_block(builder));
    call->eraseFromParent();
  }
}

} // namespace falx::codegen
