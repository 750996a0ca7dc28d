#include "codegen/cpu/vectoriser/shapes.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/AssemblyAnnotationWriter.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/FormattedStream.h>
#include <llvm/Support/KnownBits.h>

namespace falx::codegen {

using namespace llvm;
using namespace PatternMatch;

namespace {

shape common_shape(const shape &a, const shape &b) {
  if (a.fit == shape::irregular || b.fit == shape::irregular || a.stride != b.stride) return {};
  return {std::max(a.fit, b.fit), a.stride, std::min(a.zeros, b.zeros)};
}

unsigned known_zeros(const Value &value, const DataLayout &layout) {
  return value.getType()->isIntegerTy() ? computeKnownBits(&value, layout).countMinTrailingZeros() : 0;
}

} // namespace

// Starts from the hope that nothing diverges, and gives it up value by value.
gang_analysis::gang_analysis(Function &item, unsigned lanes) : item_(item), lanes_(lanes), order_(item) {
  assert(has_single_bit(lanes) && "a gang fills whole registers");
  assert(all_of(order_.loops().getLoopsInPreorder(), [](const Loop *loop) { return loop->getLoopLatch(); }) &&
         "normalise-control-flow has left one way back in each loop");
  for (size_t scheduled = 0;; order_.diverge_at(divergent_)) {
    while (refine()) continue;
    if (std::exchange(scheduled, divergent_.size()) == divergent_.size()) break;
  }
}

shape gang_analysis::operator[](const Value *value) const {
  if (isa<Instruction>(value)) return shapes_.lookup(value);
  const auto *constant = dyn_cast<ConstantInt>(value);
  return {shape::exact, 0, constant ? constant->getValue().countr_zero() : 0};
}

std::optional<unsigned> gang_analysis::lane_bits(const Value *value) const {
  const shape own = (*this)[value];
  if (!own.is_exact() || own.stride <= 0 || !value->getType()->isIntegerTy()) return std::nullopt;
  const unsigned bits = std::bit_width(static_cast<uint64_t>(own.stride) * (lanes_ - 1));
  return bits <= own.zeros ? std::optional(bits) : std::nullopt;
}

bool gang_analysis::commutes_with_extension(const Value *value, bool is_signed) {
  if (const auto *joined = dyn_cast<PossiblyDisjointInst>(value)) return joined->isDisjoint();
  if (const auto *cut = dyn_cast<TruncInst>(value))
    return is_signed ? cut->hasNoSignedWrap() : cut->hasNoUnsignedWrap();
  const auto *operation = dyn_cast<OverflowingBinaryOperator>(value);
  return operation && (is_signed ? operation->hasNoSignedWrap() : operation->hasNoUnsignedWrap());
}

bool gang_analysis::selects_one_lane(const Value *condition, bool outcome) const {
  const Value *a = nullptr;
  const Value *b = nullptr;
  if (outcome ? match(condition, m_LogicalAnd(m_Value(a), m_Value(b)))
              : match(condition, m_LogicalOr(m_Value(a), m_Value(b))))
    return selects_one_lane(a, outcome) || selects_one_lane(b, outcome);
  return match(condition,
               m_SpecificICmp(outcome ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE, m_Value(a), m_Value(b))) &&
         (*this)[a].is_exact() && (*this)[b].is_exact() && (*this)[a].stride != (*this)[b].stride;
}

shape gang_analysis::shape_of_phi(const PHINode &phi) const {
  std::optional<shape> common;
  int64_t stride = 0;
  bool one_stride = true; // besides 0
  for (const Value *incoming : phi.incoming_values()) {
    if (isa<UndefValue>(incoming) || (isa<Instruction>(incoming) && !shapes_.contains(incoming))) continue;
    const shape each = (*this)[incoming];
    common = common_shape(common.value_or(each), each);
    one_stride &= each.fit != shape::irregular && (each.stride == 0 || stride == 0 || each.stride == stride);
    if (each.stride != 0) stride = each.stride;
  }
  if (!common) return {shape::exact};
  if (common->fit != shape::irregular && !order_[phi.getParent()].merges_lanes) return *common;
  // As in `if (x < 0) x = 0`, which most gangs pass unchanged.
  const bool ends_loop =
      order_.loops().getLoopFor(phi.getIncomingBlock(0)) != order_.loops().getLoopFor(phi.getParent());
  return one_stride && stride != 0 && !ends_loop ? shape{shape::likely, stride} : shape{};
}

bool gang_analysis::refine() {
  bool changed = false;
  single_lane_.clear();
  for (const schedule::step &step : order_.steps()) {
    const BasicBlock *anchor = order_.steps()[step.anchor].block;
    const auto *way_in = dyn_cast<BranchInst>(anchor->getTerminator());
    if (is_single_lane(anchor) ||
        (step.block->getSinglePredecessor() == anchor && way_in->isConditional() &&
         selects_one_lane(way_in->getCondition(), way_in->getSuccessor(0) == step.block)))
      single_lane_.insert(step.block);

    for (const Instruction &value : *step.block) {
      const auto *phi = dyn_cast<PHINode>(&value);
      shape found{shape::exact};
      if (!is_single_lane(step.block)) found = phi ? shape_of_phi(*phi) : shape_of_operation(value, *this);
      const auto [known, is_new] = shapes_.try_emplace(&value);
      if (found.is_uniform()) found.zeros = std::max(found.zeros, known_zeros(value, item_.getDataLayout()));
      if (!is_new) found = common_shape(known->second, found);
      changed |= std::exchange(known->second, found) != found || is_new;
    }
    const auto *branch = dyn_cast<BranchInst>(step.block->getTerminator());
    if (branch && !step.block->getUniqueSuccessor() && !(*this)[branch].is_uniform())
      divergent_.insert(step.block);
  }
  return changed;
}

void gang_analysis::print(raw_ostream &stream) const {
  struct annotator final : AssemblyAnnotationWriter {
    explicit annotator(const gang_analysis &shapes) : shapes(shapes) {}

    void emitBasicBlockStartAnnot(const BasicBlock *block, formatted_raw_ostream &line) override {
      const char *lanes = shapes.order()[block].is_full ? "all lanes" : "some lanes";
      line << "  ; " << (shapes.is_single_lane(block) ? "one lane" : lanes) << '\n';
    }
    void printInfoComment(const Value &value, formatted_raw_ostream &line) override {
      const shape own = shapes[&value];
      if (own.is_uniform())
        line << " ; uniform";
      else if (own.fit == shape::irregular)
        line << " ; varying";
      else
        line << (own.is_exact() ? " ; stride " : " ; likely stride ") << own.stride;
    }

    const gang_analysis &shapes;
  } annotations(*this);
  item_.print(stream, &annotations);
}

} // namespace falx::codegen
