#include "codegen/passes/rewriting.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace falx::codegen {

using namespace llvm;

void rewrite_all(Function &function, instruction_rewrite rewrite) {
  for (bool changed = true; std::exchange(changed, false);)
    for (Instruction *instruction : to_vector(make_pointer_range(instructions(function)))) {
      IRBuilder<> builder(instruction);
      if (isa<FPMathOperator>(instruction)) builder.setFastMathFlags(instruction->getFastMathFlags());
      Value *replacement = rewrite(builder, *instruction);
      if (!replacement) continue;
      assert((instruction->use_empty() || replacement->getType() == instruction->getType()) &&
             "a rewrite keeps the type");
      if (!instruction->use_empty()) instruction->replaceAllUsesWith(replacement);
      instruction->eraseFromParent();
      changed = true;
    }
}

void replace_each_use(Value &value, function_ref<Value *(Instruction &)> make) {
  DenseMap<Instruction *, Value *> made; // a phi must get one value from each block
  for (Use &use : make_early_inc_range(value.uses())) {
    auto *place = dyn_cast<Instruction>(use.getUser());
    if (!place) continue;
    if (const auto *phi = dyn_cast<PHINode>(place)) place = phi->getIncomingBlock(use)->getTerminator();
    if (!made.contains(place)) made[place] = make(*place);
    use.set(made[place]);
  }
}

CallInst *call_named(IRBuilder<> &builder, const Twine &name, Type *result, ArrayRef<Value *> arguments) {
  const auto types = map_to_vector(arguments, [](const Value *argument) { return argument->getType(); });
  Module &module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(name.str(), FunctionType::get(result, types, false)),
                            arguments);
}

AllocaInst *make_variable(Function &function, Type *type) {
  return IRBuilder<>(&*function.getEntryBlock().begin()).CreateAlloca(type);
}

Value *make_pair(IRBuilder<> &builder, Value *first, Value *second) {
  Value *empty = PoisonValue::get(StructType::get(first->getType(), second->getType()));
  return builder.CreateInsertValue(builder.CreateInsertValue(empty, first, 0), second, 1);
}

} // namespace falx::codegen
