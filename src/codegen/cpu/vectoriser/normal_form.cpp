#include "codegen/cpu/vectoriser/normal_form.hpp"

#include "codegen/cpu/vectoriser/gang.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// The host's calling convention passes small structs as vectors, cast from and to integers.
void split_cast(BitCastInst &cast) {
  auto *from = dyn_cast<FixedVectorType>(cast.getSrcTy());
  auto *to = dyn_cast<FixedVectorType>(cast.getDestTy());
  if (!from && !to) return;
  IRBuilder<> builder(&cast);
  IntegerType *whole = builder.getIntNTy(cast.getType()->getPrimitiveSizeInBits());
  Value *bits = from ? ConstantInt::get(whole, 0) : builder.CreateBitCast(cast.getOperand(0), whole);
  for (uint64_t index = 0; from && index < from->getNumElements(); ++index) {
    const unsigned width = from->getScalarSizeInBits();
    Value *part = builder.CreateBitCast(builder.CreateExtractElement(cast.getOperand(0), index),
                                        builder.getIntNTy(width));
    bits = builder.CreateOr(builder.CreateShl(builder.CreateZExt(part, whole), index * width), bits);
  }
  Value *result = to ? PoisonValue::get(to) : builder.CreateBitCast(bits, cast.getType());
  for (uint64_t index = 0; to && index < to->getNumElements(); ++index) {
    const unsigned width = to->getScalarSizeInBits();
    Value *part = builder.CreateTrunc(builder.CreateLShr(bits, index * width), builder.getIntNTy(width));
    result = builder.CreateInsertElement(result, builder.CreateBitCast(part, to->getElementType()), index);
  }
  cast.replaceAllUsesWith(result);
  cast.eraseFromParent();
}

} // namespace

void split_into_scalars(kernel_module &kernel, Function &item) {
  bool has_vectors = false;
  for (Instruction &instruction : make_early_inc_range(instructions(item))) {
    has_vectors |=
        any_of(instruction.operand_values(), [](Value *each) { return each->getType()->isVectorTy(); });
    has_vectors |= instruction.getType()->isVectorTy();
    if (instruction.isLifetimeStartOrEnd() || isa<AssumeInst, NoAliasScopeDeclInst>(instruction))
      instruction.eraseFromParent();
    else if (auto *cast = dyn_cast<BitCastInst>(&instruction))
      split_cast(*cast);
  }
  if (has_vectors) kernel.run("function(scalarizer<load-store>,instsimplify)");
}

void normalise_control_flow(kernel_module &kernel, Function &item) {
  removeUnreachableBlocks(item);
  const DominatorTree dominators(item);
  ReversePostOrderTraversal<const Function *> order(&item);
  if (containsIrreducibleCFG<const BasicBlock *>(order, LoopInfo(dominators)))
    throw not_vectorised("it jumps into the middle of a loop");
  kernel.run("function(lower-switch,dce,loop-simplify,lcssa)");
}

} // namespace falx::codegen
