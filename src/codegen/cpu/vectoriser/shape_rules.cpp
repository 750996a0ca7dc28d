// The shape of each kind of operation. Wherever the result is exact, its base is the same operation on the
// bases of the operands; only extensions need more.
#include "codegen/cpu/vectoriser/gang.hpp"
#include "codegen/cpu/vectoriser/shapes.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::codegen {

using namespace llvm;

namespace {

class rules {
public:
  rules(const Instruction &operation, const gang_analysis &shapes) : operation_(operation), shapes_(shapes) {}

  shape result() const {
    if (calls(operation_, builtin::cpu_lane)) return {shape::exact, 1, 64};
    if (calls(operation_, builtin::shuffle)) return operand(1).is_uniform() ? uniform : shape{};
    if (is_uniform_by_itself()) return uniform;
    if (counts_its_runs()) return {};
    shape worst = uniform;
    bool strided = false;
    for (const Value *each : operation_.operand_values()) {
      worst.fit = std::max(worst.fit, shapes_[each].fit);
      strided |= shapes_[each].stride != 0;
    }
    if (isa<SelectInst>(operation_) && !operand(0).is_uniform()) return either(operand(1), operand(2));
    if (worst.fit == shape::irregular) return {};
    return strided ? checked(of_strided(worst.fit)) : worst;
  }

private:
  static constexpr shape uniform{shape::exact};

  shape operand(unsigned index) const { return shapes_[operation_.getOperand(index)]; }
  std::optional<unsigned> lane_bits(unsigned index) const {
    return shapes_.lane_bits(operation_.getOperand(index));
  }
  const APInt *constant(unsigned index) const {
    const auto *value = dyn_cast<ConstantInt>(operation_.getOperand(index));
    return value && value->getBitWidth() <= 64 ? &value->getValue() : nullptr;
  }
  uint64_t span() const { return std::abs(operand(0).stride) * shapes_.lanes(); }

  bool is_uniform_by_itself() const {
    return isa<FenceInst, AllocaInst>(operation_) || calls_builtin_with(operation_, trait::uniform_result) ||
           calls(operation_, "llvm.stacksave.p0");
  }

  // Doing it once is not the same as doing it for each lane.
  bool counts_its_runs() const {
    return isa<AtomicRMWInst, AtomicCmpXchgInst>(operation_) ||
           (isa<CallInst>(operation_) && operation_.mayWriteToMemory() &&
            !isa<MemSetInst, MemCpyInst>(operation_));
  }

  // Strides stay so small that a gang spans less than half of its type, and wraps once at most.
  shape checked(shape found) const {
    if (found.fit == shape::irregular || found.stride == 0) return found;
    const unsigned bits = operation_.getDataLayout().getTypeSizeInBits(operation_.getType());
    if (bits > 64) return {};
    const int64_t stride = SignExtend64(found.stride, bits);
    const int64_t limit = (int64_t{1} << (std::min(bits, 56U) - 1)) / shapes_.lanes();
    return stride > -limit && stride < limit ? shape{found.fit, stride, std::min(found.zeros, bits)}
                                             : shape{};
  }

  // Lanes choose between two values. Clamping leaves the index of most gangs alone.
  static shape either(const shape &a, const shape &b) {
    if (a.fit == shape::irregular || b.fit == shape::irregular || (a.stride == 0 && b.stride == 0)) return {};
    if (a.stride != b.stride && a.stride != 0 && b.stride != 0) return {};
    return {shape::likely, a.stride != 0 ? a.stride : b.stride};
  }

  static int64_t times(int64_t stride, uint64_t factor) { return static_cast<int64_t>(stride * factor); }

  shape of_strided(shape::certainty fit) const {
    const shape a = operand(0);
    const shape b = operation_.getNumOperands() > 1 ? operand(1) : shape{};
    switch (operation_.getOpcode()) {
    case Instruction::Or:
      if (!cast<PossiblyDisjointInst>(operation_).isDisjoint()) return of_high_bits();
      [[fallthrough]];
    case Instruction::Add: return {fit, a.stride + b.stride, std::min(a.zeros, b.zeros)};
    case Instruction::Sub: return {fit, a.stride - b.stride, std::min(a.zeros, b.zeros)};
    case Instruction::Mul:
      return constant(1) ? shape{fit, times(a.stride, constant(1)->getSExtValue()), a.zeros + b.zeros}
                         : shape{};
    case Instruction::Shl:
      if (!constant(1) || constant(1)->uge(64)) return {};
      return {fit, times(a.stride, uint64_t{1} << constant(1)->getZExtValue()),
              a.zeros + static_cast<unsigned>(constant(1)->getZExtValue())};
    case Instruction::Xor:
      return constant(1) && constant(1)->isAllOnes() ? shape{fit, -a.stride} : of_high_bits();
    case Instruction::And: return of_and();
    case Instruction::LShr:
    case Instruction::AShr: return of_right_shift();
    case Instruction::UDiv:
    case Instruction::SDiv: return has_large_divisor() ? shape{shape::likely, 0} : shape{};
    case Instruction::URem:
    case Instruction::SRem: return has_large_divisor() ? shape{shape::likely, a.stride} : shape{};
    case Instruction::SExt:
    case Instruction::ZExt:
      return {extends_exactly(operation_.getOperand(0), extends_sign(operation_)) ? fit : shape::likely,
              a.stride, a.zeros};
    case Instruction::Trunc:
    case Instruction::PtrToInt:
    case Instruction::Freeze: return a;
    case Instruction::IntToPtr: return operation_.getOperand(0)->getType()->isIntegerTy(64) ? a : shape{};
    case Instruction::GetElementPtr: return of_address(fit);
    case Instruction::ICmp: return compares_high_bits() ? uniform : shape{};
    case Instruction::Select:
      return b.stride == operand(2).stride ? shape{fit, b.stride, std::min(b.zeros, operand(2).zeros)}
                                           : either(b, operand(2));
    default: return isa<MinMaxIntrinsic>(operation_) ? either(a, b) : shape{};
    }
  }

  bool has_large_divisor() const {
    return operand(1).stride == 0 && (!constant(1) || constant(1)->uge(span()));
  }

  // Whether an operand is uniform, and zero in the bits where the lanes of the other differ.
  bool spares_lanes_of(unsigned index) const {
    const std::optional<unsigned> bits = lane_bits(index);
    return bits && operand(1 - index).is_uniform() && operand(1 - index).zeros >= *bits;
  }

  shape of_high_bits() const {
    for (const unsigned index : {0, 1})
      if (spares_lanes_of(index))
        return {shape::exact, operand(index).stride, std::min(operand(0).zeros, operand(1).zeros)};
    // An exchange with a far partner, as in a sorting network.
    return operand(0).stride == 0 || operand(1).stride == 0 ? either(operand(0), operand(1)) : shape{};
  }

  shape of_and() const {
    const shape a = operand(0);
    if (spares_lanes_of(0) || spares_lanes_of(1))
      return {shape::exact, 0, std::max(a.zeros, operand(1).zeros)};
    const APInt *mask = constant(1);
    if (!mask) return operand(0).stride == 0 || operand(1).stride == 0 ? either(a, operand(1)) : shape{};
    const unsigned lowest = std::countr_zero(static_cast<uint64_t>(a.stride));
    const unsigned kept = mask->lshr(lowest).countr_one() + lowest;
    if (const auto bits = lane_bits(0); bits && kept >= *bits) return {shape::exact, a.stride, a.zeros};
    if (!mask->isShiftedMask()) return {};
    if (kept >= std::bit_width(span() - 1)) return {shape::likely, a.stride};
    return mask->countr_zero() >= std::bit_width(span() - 1) ? shape{shape::likely, 0} : shape{};
  }

  shape of_right_shift() const {
    const shape a = operand(0);
    if (!constant(1) || constant(1)->uge(64)) return {};
    const unsigned shift = constant(1)->getZExtValue();
    const std::optional<unsigned> bits = lane_bits(0);
    const shape::certainty fit = bits ? shape::exact : shape::likely;
    if (std::countr_zero(static_cast<uint64_t>(a.stride)) >= static_cast<int>(shift))
      return {fit, a.stride >> shift, bits ? a.zeros - shift : 0};
    return shift >= bits.value_or(std::bit_width(span() - 1)) ? shape{fit, 0} : shape{};
  }

  // `id < 64` is the same in all lanes of an aligned gang.
  bool compares_high_bits() const {
    const auto &comparison = cast<ICmpInst>(operation_);
    const CmpInst::Predicate relation = comparison.getPredicate();
    if (comparison.isEquality()) return false;
    if (ICmpInst::isLT(relation) || ICmpInst::isGE(relation)) return spares_lanes_of(0);
    const std::optional<unsigned> bits = lane_bits(0);
    return spares_lanes_of(1) || (bits && constant(1) && constant(1)->countr_one() >= *bits);
  }

  bool extends_exactly(const Value *value, bool is_signed, unsigned depth = 0) const {
    constexpr unsigned deepest = 6;
    if (shapes_[value].is_uniform() || shapes_.lane_bits(value)) return true;
    if (!shapes_[value].is_exact() || !gang_analysis::commutes_with_extension(value, is_signed)) return false;
    return depth < deepest && all_of(
                                  cast<User>(value)->operand_values(),
                                  [&](const Value *each) {
                                    return each->getType()->isIntegerTy(64) ||
                                           extends_exactly(each, is_signed, depth + 1);
                                  });
  }

  shape of_address(shape::certainty fit) const {
    uint64_t stride = operand(0).stride;
    for (auto level = gep_type_begin(operation_); level != gep_type_end(operation_); ++level) {
      const int64_t step = shapes_[level.getOperand()].stride;
      if (step == 0) continue;
      if (!level.getOperand()->getType()->isIntegerTy(64)) return {};
      stride += times(step, level.getSequentialElementStride(operation_.getDataLayout()));
    }
    return {fit, static_cast<int64_t>(stride)};
  }

  const Instruction &operation_;
  const gang_analysis &shapes_;
};

} // namespace

shape shape_of_operation(const Instruction &operation, const gang_analysis &shapes) {
  return rules(operation, shapes).result();
}

} // namespace falx::codegen
