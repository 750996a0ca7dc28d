#include "codegen/nvptx/bit_counts.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

namespace falx::codegen {

using namespace llvm;
using namespace PatternMatch;

void count_bit_loops(Function &function) {
  for (BasicBlock &loop : function) {
    Value *bits = nullptr, *fewer = nullptr;
    BasicBlock *again = nullptr;
    const auto without_lowest = m_Value(fewer, m_c_And(m_Value(bits), m_Add(m_Deferred(bits), m_AllOnes())));
    Instruction *branch = loop.getTerminator();
    if (!match(branch, m_Br(m_SpecificICmp(CmpInst::ICMP_EQ, without_lowest, m_Zero()), m_BasicBlock(),
                            m_BasicBlock(again))) ||
        again != &loop)
      continue;
    auto *phi = dyn_cast<PHINode>(bits);
    if (!phi || phi->getParent() != &loop || phi->getNumIncomingValues() != 2 ||
        phi->getIncomingValueForBlock(&loop) != fewer)
      continue;
    BasicBlock *before = phi->getIncomingBlock(phi->getIncomingBlock(0) == &loop);
    IRBuilder<> builder(before->getTerminator());
    Value *one = ConstantInt::get(phi->getType(), 1);
    Value *count = builder.CreateBinaryIntrinsic(
        Intrinsic::umax,
        builder.CreateUnaryIntrinsic(Intrinsic::ctpop, phi->getIncomingValueForBlock(before)), one);
    PHINode *left = PHINode::Create(phi->getType(), 2, "left", loop.begin());
    builder.SetInsertPoint(branch);
    Value *next = builder.CreateSub(left, one);
    left->addIncoming(count, before);
    left->addIncoming(next, &loop);
    cast<BranchInst>(branch)->setCondition(builder.CreateIsNull(next));
  }
}

} // namespace falx::codegen
