#include "codegen/spirv/pointer_phis.hpp"

#include <llvm/ADT/EquivalenceClasses.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace falx::codegen::spirv {

using namespace llvm;

namespace {

bool is_choice(const Value *value) {
  return isa<PHINode, SelectInst>(value) && value->getType()->isPointerTy();
}

auto alternatives_of(Instruction &choice) {
  return drop_begin(choice.operands(), isa<SelectInst>(choice) ? 1 : 0);
}

Value *without_offsets(Value *pointer) {
  while (auto *step = dyn_cast<GetElementPtrInst>(pointer)) pointer = step->getPointerOperand();
  return pointer;
}

// Null unless all choices have the same one, which comes before each of them.
Value *base_of(ArrayRef<Instruction *> web, const DominatorTree &order) {
  SetVector<Value *> bases;
  for (Instruction *choice : web)
    for (Value *alternative : alternatives_of(*choice))
      if (Value *base = without_offsets(alternative); !is_choice(base) && !isa<UndefValue>(base))
        bases.insert(base);
  const auto follows_base = [&](const Instruction *choice) { return order.dominates(bases[0], choice); };
  return bases.size() == 1 && all_of(web, follows_base) ? bases[0] : nullptr;
}

// A web is all the choices that feed each other.
void rewrite_web(ArrayRef<Instruction *> web, Value *base) {
  IRBuilder<> builder(web.front()->getContext());
  DenseMap<Value *, Instruction *> numbers;
  for (Instruction *choice : web) {
    Instruction *number = numbers[choice] = choice->clone();
    number->mutateType(builder.getInt64Ty());
    number->insertBefore(choice->getIterator());
  }
  const auto number_for = [&](Value *pointer) -> Value * {
    if (isa<UndefValue>(without_offsets(pointer))) return builder.getInt64(0);
    if (Instruction *known = numbers.lookup(pointer)) return known;
    if (!base) return builder.CreatePtrToInt(pointer, builder.getInt64Ty());
    Value *sum = numbers.lookup(without_offsets(pointer));
    for (; auto *step = dyn_cast<GetElementPtrInst>(pointer); pointer = step->getPointerOperand()) {
      assert(step->getSourceElementType()->isIntegerTy(8) && "simplify-pointers has left offsets in bytes");
      sum = sum ? builder.CreateAdd(sum, step->getOperand(1)) : step->getOperand(1);
    }
    return sum ? sum : builder.getInt64(0);
  };
  for (Instruction *choice : web) {
    auto *join = dyn_cast<PHINode>(numbers[choice]);
    for (Use &alternative : alternatives_of(*numbers[choice])) {
      if (!alternative->getType()->isPointerTy()) continue; // a block's earlier entry has set it
      builder.SetInsertPoint(join ? join->getIncomingBlock(alternative)->getTerminator() : numbers[choice]);
      if (join)
        join->setIncomingValueForBlock(join->getIncomingBlock(alternative), number_for(alternative));
      else
        alternative.set(number_for(alternative));
    }
  }
  for (Instruction *choice : web) {
    builder.SetInsertPoint(isa<PHINode>(choice) ? choice->getParent()->getFirstInsertionPt()
                                                : choice->getIterator());
    choice->replaceAllUsesWith(
        base ? builder.Insert(GetElementPtrInst::Create(builder.getInt8Ty(), base, numbers[choice]))
             : builder.CreateIntToPtr(numbers[choice], choice->getType()));
    choice->eraseFromParent();
  }
}

} // namespace

void lower_pointer_phis(Function &entry) {
  EquivalenceClasses<Value *> connected;
  for (Instruction &instruction : instructions(entry)) {
    if (!is_choice(&instruction)) continue;
    connected.insert(&instruction);
    for (Value *alternative : alternatives_of(instruction))
      if (is_choice(without_offsets(alternative)))
        connected.unionSets(&instruction, without_offsets(alternative));
  }
  MapVector<const Value *, SmallVector<Instruction *>> webs;
  for (Instruction &instruction : instructions(entry))
    if (is_choice(&instruction)) webs[connected.getLeaderValue(&instruction)].push_back(&instruction);
  const DominatorTree order(entry);
  for (const auto &[leader, web] : webs) rewrite_web(web, base_of(web, order));
}

} // namespace falx::codegen::spirv
