#include "codegen/nvptx/dot_products.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/Local.h>

namespace falx::codegen {

using namespace llvm;
using namespace PatternMatch;

namespace {

constexpr unsigned word_bits = 32;

// The value that these 32 bits of `wide` are. The host's calling convention passes small vectors as long
// integers.
Value *word_within(Value *wide, uint64_t offset, const DataLayout &layout) {
  const unsigned width = wide->getType()->getIntegerBitWidth();
  if (offset + word_bits > width) return nullptr;
  const auto is_zero_there = [&](Value *part) {
    return computeKnownBits(part, layout).extractBits(word_bits, offset).isZero();
  };
  Value *inner = nullptr, *other = nullptr;
  const APInt *constant = nullptr;
  if (match(wide, m_Trunc(m_Value(inner)))) return word_within(inner, offset, layout);
  if (width == word_bits) return wide;
  if (match(wide, m_ZExt(m_Value(inner))) || (match(wide, m_And(m_Value(inner), m_APInt(constant))) &&
                                              constant->extractBits(word_bits, offset).isAllOnes()))
    return word_within(inner, offset, layout);
  if (match(wide, m_LShr(m_Value(inner), m_APInt(constant))))
    return word_within(inner, offset + constant->getLimitedValue(width), layout);
  if (match(wide, m_Shl(m_Value(inner), m_APInt(constant))) && constant->ule(offset))
    return word_within(inner, offset - constant->getZExtValue(), layout);
  if (!match(wide, m_Or(m_Value(inner), m_Value(other)))) return nullptr;
  if (is_zero_there(inner)) return word_within(other, offset, layout);
  return is_zero_there(other) ? word_within(inner, offset, layout) : nullptr;
}

struct byte_operand {
  Value *byte;
  bool is_signed;
  Value *source; // the integer or the memory that it is in; null for a constant
  int64_t place; // among the bytes there
};

std::optional<byte_operand> as_byte(Value *operand, const DataLayout &layout) {
  if (const auto *constant = dyn_cast<ConstantInt>(operand); constant && constant->getValue().isSignedIntN(8))
    return byte_operand{ConstantInt::get(operand->getContext(), constant->getValue().trunc(8)), true, nullptr,
                        0};
  Value *word = word_within(operand, 0, layout), *byte = nullptr, *whole = nullptr;
  if (!word || !match(word, m_ZExtOrSExt(m_Value(byte))) || !byte->getType()->isIntegerTy(8))
    return std::nullopt;
  const bool is_signed = isa<SExtInst>(word);
  if (auto *load = dyn_cast<LoadInst>(byte)) {
    int64_t offset = 0;
    Value *base = GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, layout);
    // Packing pays only if the four loads become one.
    if (offset % 4 == 0 && load->getAlign() < 4) return std::nullopt;
    return byte_operand{byte, is_signed, base, offset};
  }
  if (!match(byte, m_Trunc(m_Value(whole)))) return std::nullopt;
  // Through all shifts by whole bytes, as the word may itself be the upper half of a longer one.
  uint64_t place = 0, shift = 0;
  for (Value *inner = nullptr; match(whole, m_Trunc(m_Value(inner))) ||
                               (match(whole, m_Shr(m_Value(inner), m_ConstantInt(shift))) && shift % 8 == 0 &&
                                shift / 8 + place < whole->getType()->getIntegerBitWidth() / 8);
       whole = inner)
    if (!isa<TruncInst>(whole)) place += shift / 8;
  return byte_operand{byte, is_signed, whole, static_cast<int64_t>(place)};
}

struct product {
  size_t term; // of the sum
  byte_operand first, second;
};

std::optional<product> as_product(Value *term, size_t index, const DataLayout &layout) {
  Value *left = term, *right = ConstantInt::get(term->getType(), 1);
  if (auto *multiplication = dyn_cast<MulOperator>(term)) {
    left = multiplication->getOperand(0);
    right = multiplication->getOperand(1);
  }
  auto first = as_byte(left, layout), second = as_byte(right, layout);
  if (!first || !second) return std::nullopt;
  if (!first->source) std::swap(first, second);
  if (!first->source || (second->source && ((first->place - second->place) & 3) != 0)) return std::nullopt;
  return product{index, *first, *second};
}

using four_products = std::array<product, 4>; // one that is missing has no bytes

Value *pack(IRBuilder<> &builder, const four_products &all, byte_operand product::*side) {
  const byte_operand &last = all[3].*side;
  if (last.source && last.source->getType()->isIntegerTy())
    return builder.CreateTrunc(builder.CreateLShr(last.source, (last.place - 3) * 8), builder.getInt32Ty());
  Value *word = builder.getInt32(0);
  for (const auto &[place, each] : enumerate(all))
    word = builder.CreateOr(
        builder.CreateShl(builder.CreateZExt((each.*side).byte, builder.getInt32Ty()), place * 8), word);
  return word;
}

bool is_part_of_a_sum(const Value &value) {
  const auto *sum = dyn_cast<BinaryOperator>(&value);
  return sum && sum->getOpcode() == Instruction::Add && sum->hasOneUse() &&
         match(sum->user_back(), m_Add(m_Value(), m_Value())) &&
         cast<Instruction>(sum->user_back())->getParent() == sum->getParent();
}

void rewrite_sum(Instruction &root) {
  SmallVector<Value *> terms;
  for (SmallVector<Value *> open(root.operand_values()); !open.empty();) {
    Value *next = open.pop_back_val();
    if (is_part_of_a_sum(*next))
      append_range(open, cast<Instruction>(next)->operand_values());
    else
      terms.push_back(next);
  }
  if (terms.size() < 4) return;

  MapVector<std::tuple<Value *, int64_t, unsigned, Value *, int64_t, unsigned>, four_products> groups;
  for (const auto &[index, term] : enumerate(terms))
    if (const auto found = as_product(term, index, root.getDataLayout())) {
      const auto &[unused, a, b] = *found;
      groups[{a.source, a.place >> 2, a.is_signed, b.source, b.place >> 2, b.is_signed}][a.place & 3] =
          *found;
    }
  groups.remove_if([](const auto &group) {
    return any_of(group.second, [](const product &each) { return !each.first.byte; });
  });
  if (groups.empty()) return;

  for (const auto &[key, all] : groups)
    for (const product &each : all) terms[each.term] = nullptr;
  IRBuilder<> builder(&root);
  Value *total = builder.getInt32(0);
  for (Value *term : terms)
    if (term) total = builder.CreateAdd(term, total);
  for (const auto &[key, all] : groups) {
    constexpr Intrinsic::ID forms[2][2] = {{Intrinsic::nvvm_idp4a_u_u, Intrinsic::nvvm_idp4a_u_s},
                                           {Intrinsic::nvvm_idp4a_s_u, Intrinsic::nvvm_idp4a_s_s}};
    total = builder.CreateIntrinsic(
        forms[all[0].first.is_signed][all[0].second.is_signed], {},
        {pack(builder, all, &product::first), pack(builder, all, &product::second), total});
  }
  root.replaceAllUsesWith(total);
  RecursivelyDeleteTriviallyDeadInstructions(&root);
}

} // namespace

void form_dot_products(Function &function) {
  SmallVector<WeakVH> roots;
  for (Instruction &each : instructions(function))
    if (each.getOpcode() == Instruction::Add && each.getType()->isIntegerTy(word_bits) &&
        !is_part_of_a_sum(each))
      roots.emplace_back(&each);
  for (Value *root : roots)
    if (root) rewrite_sum(*cast<Instruction>(root));
}

} // namespace falx::codegen
