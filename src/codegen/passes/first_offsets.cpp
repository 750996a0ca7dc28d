#include "codegen/passes/first_offsets.hpp"

#include "codegen/passes/pointer_facts.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::codegen {

using namespace llvm;
using estimate = first_offsets::estimate;

namespace {

estimate sum(estimate a, estimate b) {
  return a && b ? estimate(static_cast<uint64_t>(*a) + static_cast<uint64_t>(*b)) : std::nullopt;
}

estimate product(estimate a, estimate b) {
  if (a == 0 || b == 0) return 0;
  return a && b ? estimate(static_cast<uint64_t>(*a) * static_cast<uint64_t>(*b)) : std::nullopt;
}

} // namespace

estimate first_offsets::of(const Value &value) {
  if (const auto *constant = dyn_cast<ConstantInt>(&value)) return constant->getValue().trySExtValue();
  const auto *operation = dyn_cast<Operator>(&value);
  if (!operation) return 0;
  if (const auto [known, is_new] = found_.try_emplace(&value); !is_new) return known->second;
  const estimate result = of_operation(*operation);
  return found_[&value] = result;
}

estimate first_offsets::nearest(ArrayRef<const Value *> choices) {
  estimate best;
  for (const Value *choice : choices)
    if (const estimate each = of(*choice); each && (!best || AbsoluteValue(*each) < AbsoluteValue(*best)))
      best = each;
  return best;
}

estimate first_offsets::of_operation(const Operator &operation) {
  const auto operand = [&](unsigned index) { return of(*operation.getOperand(index)); };
  const auto operands = to_vector_of<const Value *>(operation.operand_values());
  switch (operation.getOpcode()) {
  case Instruction::Or:
  case Instruction::Add: return sum(operand(0), operand(1));
  case Instruction::Sub: return sum(operand(0), product(operand(1), -1));
  case Instruction::Mul: return product(operand(0), operand(1));
  case Instruction::Shl: {
    const estimate places = operand(1);
    return product(operand(0), places ? estimate(uint64_t{1} << (*places & 63)) : std::nullopt);
  }
  case Instruction::AShr:
  case Instruction::LShr: {
    const estimate value = operand(0), places = operand(1);
    return value && places ? estimate(*value >> (*places & 63)) : product(value, std::nullopt);
  }
  case Instruction::And: {
    const estimate left = operand(0), right = operand(1);
    return left && right ? estimate(*left & *right) : product(product(left, right), std::nullopt);
  }
  case Instruction::SExt:
  case Instruction::ZExt:
  case Instruction::Trunc:
  case Instruction::AddrSpaceCast:
  case Instruction::Freeze: return operand(0);
  case Instruction::PHI: {
    const auto &phi = cast<PHINode>(operation);
    SmallVector<const Value *> from_earlier;
    for (const auto &[from, value] : zip(phi.blocks(), operands))
      if (!dominators_.dominates(phi.getParent(), from)) from_earlier.push_back(value);
    return nearest(from_earlier);
  }
  case Instruction::Select: return nearest({operands[1], operands[2]});
  case Instruction::Call: return isa<MinMaxIntrinsic>(operation) ? nearest({operands[0], operands[1]}) : 0;
  case Instruction::Load: {
    if (operation.getType()->isPointerTy()) return 0;
    if (isa<AllocaInst>(getUnderlyingObject(operands[0]))) return std::nullopt;
    const std::optional<uint64_t> offset = offset_in(block_, operation);
    return offset ? estimate(known_value(known_, *offset)) : 0;
  }
  case Instruction::GetElementPtr: {
    SmallMapVector<Value *, APInt, 4> terms;
    const DataLayout &layout = block_.getParent()->getDataLayout();
    APInt constant(layout.getIndexTypeSizeInBits(operation.getType()), 0);
    if (!cast<GEPOperator>(operation).collectOffset(layout, constant.getBitWidth(), terms, constant))
      return std::nullopt;
    estimate total = sum(operand(0), constant.getSExtValue());
    for (const auto &[term, scale] : terms) total = sum(total, product(of(*term), scale.getSExtValue()));
    return total;
  }
  default: return 0;
  }
}

} // namespace falx::codegen
