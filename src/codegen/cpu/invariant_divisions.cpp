#include "codegen/cpu/invariant_divisions.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>

namespace falx::codegen {

using namespace llvm;

namespace {

void hoist(Instruction &division, Instruction &place) {
  IRBuilder<> builder(&place);
  Value *dividend = builder.CreateFreeze(division.getOperand(0));
  Value *divisor = builder.CreateFreeze(division.getOperand(1));
  Type *type = division.getType();
  Value *traps = builder.CreateIsNull(divisor);
  if (is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode())) {
    Value *lowest = ConstantInt::get(type, APInt::getSignedMinValue(type->getScalarSizeInBits()));
    traps = builder.CreateOr(
        traps, builder.CreateAnd(builder.CreateICmpEQ(dividend, lowest),
                                 builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type))));
  }
  division.setOperand(0, dividend);
  division.setOperand(1, builder.CreateSelect(traps, ConstantInt::get(type, 1), divisor));
  division.moveBefore(place.getIterator());
}

struct invariant_division_pass : PassInfoMixin<invariant_division_pass> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    for (const Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
      if (!loop->isInnermost() || !loop->getLoopPreheader()) continue;
      for (BasicBlock *block : loop->blocks())
        for (Instruction &division : make_early_inc_range(*block)) {
          bool moved = false;
          if (division.isIntDivRem() && all_of(division.operand_values(), [&](Value *each) {
                return loop->makeLoopInvariant(each, moved);
              }))
            hoist(division, *loop->getLoopPreheader()->getTerminator());
        }
    }
    return PreservedAnalyses::none().preserveSet<CFGAnalyses>();
  }
};

} // namespace

void add_invariant_division_pass(FunctionPassManager &passes) {
  passes.addPass(LoopSimplifyPass());
  passes.addPass(invariant_division_pass());
}

} // namespace falx::codegen
