#include "codegen/passes/alignment.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/KnownBits.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr unsigned widest_access_bits = 4;
// Of a phi. With all bits, a counter would lose one in each round of the analysis.
constexpr unsigned carried_bits = 12;

// It starts from a loop's first iteration, and forgets bits until nothing changes.
class known_bits {
public:
  explicit known_bits(Function &function) : layout_(function.getDataLayout()) {
    const ReversePostOrderTraversal<Function *> blocks(&function);
    for (bool changed = true; std::exchange(changed, false);)
      for (BasicBlock *block : blocks)
        for (const Instruction &instruction : *block)
          if (instruction.getType()->isIntOrPtrTy()) changed |= update(instruction);
  }

  KnownBits of(const Value *value) const {
    const auto found = all_.find(value);
    return found == all_.end() ? computeKnownBits(value, layout_) : found->second;
  }

private:
  bool update(const Instruction &instruction) {
    const KnownBits bits = derive(instruction);
    const auto [place, is_new] = all_.try_emplace(&instruction, bits);
    if (is_new) return true;
    const KnownBits before = std::exchange(place->second, place->second.intersectWith(bits));
    return before != place->second;
  }

  KnownBits derive(const Instruction &instruction) const {
    const unsigned width = layout_.getTypeSizeInBits(instruction.getType());
    const auto operand = [&](unsigned position) { return of(instruction.getOperand(position)); };
    switch (instruction.getOpcode()) {
    case Instruction::Add: return KnownBits::add(operand(0), operand(1));
    case Instruction::Sub: return KnownBits::sub(operand(0), operand(1));
    case Instruction::Mul: return KnownBits::mul(operand(0), operand(1));
    case Instruction::Shl: return KnownBits::shl(operand(0), operand(1));
    case Instruction::LShr: return KnownBits::lshr(operand(0), operand(1));
    case Instruction::AShr: return KnownBits::ashr(operand(0), operand(1));
    case Instruction::SRem: return KnownBits::srem(operand(0), operand(1));
    case Instruction::URem: return KnownBits::urem(operand(0), operand(1));
    case Instruction::And: return operand(0) & operand(1);
    case Instruction::Or: return operand(0) | operand(1);
    case Instruction::Xor: return operand(0) ^ operand(1);
    case Instruction::SExt: return operand(0).sext(width);
    case Instruction::ZExt:
    case Instruction::Trunc: return operand(0).zextOrTrunc(width);
    case Instruction::Select: return operand(1).intersectWith(operand(2));
    // Each address space starts at an aligned generic address.
    case Instruction::AddrSpaceCast: return operand(0).trunc(widest_access_bits).anyext(width);
    case Instruction::GetElementPtr: return of_element(cast<GetElementPtrInst>(instruction), width);
    case Instruction::PHI: return of_phi(cast<PHINode>(instruction), width);
    default: return computeKnownBits(&instruction, layout_);
    }
  }

  KnownBits of_element(const GetElementPtrInst &element, unsigned width) const {
    SmallMapVector<Value *, APInt, 4> terms;
    APInt constant(width, 0);
    if (!element.collectOffset(layout_, width, terms, constant)) return {width};
    KnownBits sum = KnownBits::add(of(element.getPointerOperand()), KnownBits::makeConstant(constant));
    for (const auto &[index, scale] : terms)
      sum = KnownBits::add(sum, KnownBits::mul(of(index).sextOrTrunc(width), KnownBits::makeConstant(scale)));
    return sum;
  }

  KnownBits of_phi(const PHINode &phi, unsigned width) const {
    std::optional<KnownBits> common;
    for (const Value *incoming : phi.incoming_values())
      if (!isa<Instruction>(incoming) || all_.contains(incoming))
        common = common ? common->intersectWith(of(incoming)) : of(incoming);
    return common ? common->anyextOrTrunc(carried_bits).anyextOrTrunc(width) : KnownBits(width);
  }

  const DataLayout &layout_;
  DenseMap<const Value *, KnownBits> all_;
};

} // namespace

void raise_alignments(Function &function) {
  const known_bits bits(function);
  for (Instruction &access : instructions(function)) {
    const Value *pointer = getLoadStorePointerOperand(&access);
    if (!pointer) continue;
    const Align proved(1U << std::min(bits.of(pointer).countMinTrailingZeros(), widest_access_bits));
    setLoadStoreAlignment(&access, std::max(getLoadStoreAlignment(&access), proved));
  }
}

} // namespace falx::codegen
