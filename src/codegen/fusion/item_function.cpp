#include "codegen/fusion/item_function.hpp"

#include "codegen/kernel_module.hpp"
#include "codegen/passes/debug_positions.hpp"
#include "codegen/passes/rewriting.hpp"

#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::codegen {

using namespace llvm;

namespace {

void inline_loop_body(CallInst &loop, Function &item) {
  CallInst *call =
      IRBuilder<>(&loop).CreateCall(cast<Function>(loop.getArgOperand(1)),
                                    {loop.getArgOperand(2), item.getArg(1), item.getArg(2), item.getArg(3)});
  loop.eraseFromParent();
  InlineFunctionInfo unused;
  InlineFunction(*call, unused);
}

Value *id_in(IRBuilder<> &builder, Function &item, Value *dimension) {
  if (const auto *known = dyn_cast<ConstantInt>(dimension)) return item.getArg(1 + known->getLimitedValue(2));
  const auto is = [&](unsigned number) { return builder.CreateICmpEQ(dimension, builder.getInt32(number)); };
  return builder.CreateSelect(is(0), item.getArg(1),
                              builder.CreateSelect(is(1), item.getArg(2), item.getArg(3)));
}

} // namespace

Function &declare_item_function(Module &module, const Twine &name) {
  IRBuilder<> types(module.getContext());
  Type *id = types.getInt64Ty();
  return *Function::Create(FunctionType::get(types.getVoidTy(), {types.getPtrTy(), id, id, id}, false),
                           GlobalValue::ExternalLinkage, name, module);
}

CallInst *range_loop_of(Module &module) {
  const SmallVector<CallInst *> loops = calls_of(module, builtin::for_each_item);
  const auto *body = loops.size() == 1 ? dyn_cast<Function>(loops[0]->getArgOperand(1)) : nullptr;
  return body && !body->isDeclaration() && body->hasOneUse() ? loops[0] : nullptr;
}

Function &extract_item_function(Function &entry, launch_kind kind, const Twine &name) {
  Module &module = *entry.getParent();
  complete_debug_positions(module);
  Function &item = declare_item_function(module, name);
  item.setSubprogram(entry.getSubprogram());
  entry.setSubprogram(nullptr);
  item.splice(item.begin(), &entry);
  entry.getArg(0)->replaceAllUsesWith(item.getArg(0));
  IRBuilder<>(BasicBlock::Create(module.getContext(), "", &entry)).CreateUnreachable();
  for (BasicBlock &block : item)
    if (isa<ReturnInst>(block.getTerminator())) {
      block.getTerminator()->eraseFromParent();
      IRBuilder<>(&block).CreateRetVoid();
    }

  if (kind == launch_kind::range) inline_loop_body(*range_loop_of(module), item);
  rewrite_all(item, [&](IRBuilder<> &builder, Instruction &each) -> Value * {
    if (calls(each, builtin::arguments)) return item.getArg(0);
    const bool is_id = kind == launch_kind::nd_range && calls(each, builtin::global_id);
    return is_id ? id_in(builder, item, each.getOperand(0)) : nullptr;
  });
  return item;
}

} // namespace falx::codegen
