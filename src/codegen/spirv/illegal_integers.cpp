#include "codegen/spirv/illegal_integers.hpp"

#include "codegen/compile.hpp"
#include "codegen/spirv/instructions.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/Transforms/Utils/Local.h>

#include <bit>

namespace falx::codegen::spirv {

using namespace llvm;

namespace {

// The lowest first. Bits beyond the integer's width are zero.
using words = SmallVector<Value *, 2>;

bool is_illegal(const Value *value) {
  const Type *type = value->getType();
  return type->isIntegerTy() && !is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth());
}

unsigned width_of(const Value *value) { return value->getType()->getIntegerBitWidth(); }
unsigned word_count(const Value *value) { return divideCeil(width_of(value), 64); }

class splitter {
public:
  explicit splitter(Function &entry) : builder_(entry.getContext()) {}

  void split(Instruction &instruction) {
    if (!is_illegal(&instruction) && none_of(instruction.operands(), is_illegal)) return;
    builder_.SetInsertPoint(&instruction);
    if (auto *store = dyn_cast<StoreInst>(&instruction)) {
      split_store(*store);
    } else if (is_illegal(&instruction)) {
      words result = compute(instruction);
      result.resize(word_count(&instruction), zero());
      if (const unsigned rest = width_of(&instruction) % 64; rest != 0 && !isa<PHINode>(instruction))
        result.back() = builder_.CreateAnd(result.back(), maskTrailingOnes<uint64_t>(rest));
      known_[&instruction] = std::move(result);
    } else {
      instruction.replaceAllUsesWith(consume(instruction));
    }
    replaced_.push_back(&instruction);
  }

  void finish() {
    for (Instruction *old : replaced_)
      if (auto *join = dyn_cast<PHINode>(old))
        for (const auto &[value, from] : zip(join->incoming_values(), join->blocks()))
          for (const auto &[part, incoming] : zip(get(join), get(value)))
            cast<PHINode>(part)->addIncoming(incoming, from);
    for (Instruction *old : replaced_) old->dropAllReferences();
    for (Instruction *old : replaced_) old->eraseFromParent();
  }

private:
  Value *zero() { return builder_.getInt64(0); }
  Value *to_word(Value *value) { return builder_.CreateZExt(value, builder_.getInt64Ty()); }

  words get(Value *value) {
    if (!is_illegal(value)) return {to_word(value)};
    if (!isa<Constant>(value)) return known_.at(value);
    const auto *constant = dyn_cast<ConstantInt>(value);
    words parts(word_count(value), zero());
    for (unsigned index = 0; constant && index < parts.size(); ++index)
      parts[index] = builder_.getInt64(constant->getValue().getRawData()[index]);
    return parts;
  }

  // With the sign in the bits beyond the width.
  words get_signed(Value *value) {
    words parts = get(value);
    if (const unsigned spare = -width_of(value) % 64)
      parts.back() = builder_.CreateAShr(builder_.CreateShl(parts.back(), spare), spare);
    return parts;
  }

  words select(Value *condition, words first, const words &second) {
    for (auto &&[part, other] : zip(first, second)) part = builder_.CreateSelect(condition, part, other);
    return first;
  }

  words add(words a, const words &b, Value *carry) {
    for (auto &&[part, other] : zip(a, b)) {
      Value *sum = builder_.CreateAdd(part, other);
      part = builder_.CreateAdd(sum, carry);
      carry =
          to_word(builder_.CreateOr(builder_.CreateICmpULT(sum, other), builder_.CreateICmpULT(part, sum)));
    }
    return a;
  }

  words multiply(const words &a, const words &b) {
    words total(a.size(), zero());
    for (size_t i = 0; i < a.size(); ++i)
      for (size_t j = 0; i + j < a.size(); ++j) {
        words product(a.size(), zero());
        product[i + j] = builder_.CreateMul(a[i], b[j]);
        if (i + j + 1 < a.size()) product[i + j + 1] = call_opencl(builder_, "u_mul_hi", {a[i], b[j]});
        total = add(total, product, zero());
      }
    return total;
  }

  // A negative distance shifts to the left.
  words shift_right(const words &x, int64_t distance, Value *fill) {
    const auto at = [&](int64_t index) {
      if (index < 0) return zero();
      return index < std::ssize(x) ? x[index] : fill;
    };
    const uint64_t bits = distance & 63;
    words result;
    for (int64_t index = distance >> 6; result.size() < x.size(); ++index)
      result.push_back(bits == 0 ? at(index)
                                 : builder_.CreateOr(builder_.CreateLShr(at(index), bits),
                                                     builder_.CreateShl(at(index + 1), 64 - bits)));
    return result;
  }

  words shift(Instruction::BinaryOps operation, words x, Value *amount) {
    Value *fill = operation == Instruction::AShr ? builder_.CreateAShr(x.back(), 63) : zero();
    const int64_t direction = operation == Instruction::Shl ? -1 : 1;
    if (const auto *constant = dyn_cast<ConstantInt>(amount))
      return shift_right(x, direction * static_cast<int64_t>(constant->getLimitedValue(INT32_MAX)), fill);
    for (int64_t step = 1; step < 64 * std::ssize(x); step *= 2)
      x = select(builder_.CreateIsNotNull(builder_.CreateAnd(amount, step)),
                 shift_right(x, direction * step, fill), x);
    return x;
  }

  words arithmetic(const BinaryOperator &instruction) {
    const Instruction::BinaryOps operation = instruction.getOpcode();
    const bool with_sign = is_contained({Instruction::AShr, Instruction::SDiv, Instruction::SRem}, operation);
    words a = with_sign ? get_signed(instruction.getOperand(0)) : get(instruction.getOperand(0));
    words b = with_sign ? get_signed(instruction.getOperand(1)) : get(instruction.getOperand(1));
    if (a.size() == 1 || instruction.isBitwiseLogicOp()) {
      for (auto &&[part, other] : zip(a, b)) part = builder_.CreateBinOp(operation, part, other);
      return a;
    }
    if (instruction.isShift()) return shift(operation, a, b[0]);
    assert(!instruction.isIntDivRem() && "expand-integer-operations has expanded wide divisions");
    if (operation == Instruction::Mul) return multiply(a, b);
    if (operation == Instruction::Add) return add(a, b, zero());
    for (Value *&part : b) part = builder_.CreateNot(part);
    return add(a, b, builder_.getInt64(1));
  }

  Value *compare(const ICmpInst &comparison) {
    const auto operand = [&](unsigned index) {
      return comparison.isSigned() ? get_signed(comparison.getOperand(index))
                                   : get(comparison.getOperand(index));
    };
    const words a = operand(0), b = operand(1);
    Value *result = nullptr;
    for (size_t index = 0; index < a.size(); ++index) {
      Value *here = builder_.CreateICmp(index + 1 == a.size() ? comparison.getPredicate()
                                                              : comparison.getUnsignedPredicate(),
                                        a[index], b[index]);
      result = result ? builder_.CreateSelect(builder_.CreateICmpEQ(a[index], b[index]), result, here) : here;
    }
    return result;
  }

  // Calls `visit(type, address, alignment, word, shift)` for pieces of ordinary sizes.
  template <class Visit> void for_each_piece(Instruction &access, Visit visit) {
    const uint64_t bytes = access.getDataLayout().getTypeStoreSize(getLoadStoreType(&access));
    for (uint64_t offset = 0, size = 0; offset < bytes; offset += size) {
      size = std::bit_floor(std::min<uint64_t>(bytes - offset, 8));
      visit(builder_.getIntNTy(8 * size),
            builder_.CreatePtrAdd(getLoadStorePointerOperand(&access), builder_.getInt64(offset)),
            commonAlignment(getLoadStoreAlignment(&access), offset), offset / 8, offset % 8 * 8);
    }
  }

  words split_load(LoadInst &load) {
    words result(word_count(&load), zero());
    for_each_piece(load, [&](Type *type, Value *address, Align alignment, uint64_t word, uint64_t shift) {
      Value *piece = to_word(builder_.CreateAlignedLoad(type, address, alignment, load.isVolatile()));
      result[word] = builder_.CreateOr(builder_.CreateShl(piece, shift), result[word]);
    });
    return result;
  }

  void split_store(StoreInst &store) {
    const words value = get(store.getValueOperand());
    for_each_piece(store, [&](Type *type, Value *address, Align alignment, uint64_t word, uint64_t shift) {
      builder_.CreateAlignedStore(builder_.CreateTrunc(builder_.CreateLShr(value[word], shift), type),
                                  address, alignment, store.isVolatile());
    });
  }

  // For an instruction with a result of an illegal width.
  words compute(Instruction &instruction) {
    if (auto *join = dyn_cast<PHINode>(&instruction)) {
      words parts(word_count(join));
      for (Value *&part : parts)
        part = builder_.CreatePHI(builder_.getInt64Ty(), join->getNumIncomingValues());
      return parts;
    }
    if (const auto *operation = dyn_cast<BinaryOperator>(&instruction)) return arithmetic(*operation);
    Value *x = instruction.getOperand(0);
    switch (instruction.getOpcode()) {
    case Instruction::Load: return split_load(cast<LoadInst>(instruction));
    case Instruction::Select:
      return select(x, get(instruction.getOperand(1)), get(instruction.getOperand(2)));
    case Instruction::Trunc:
    case Instruction::ZExt: return get(x);
    case Instruction::SExt: {
      words parts = get_signed(x);
      parts.resize(word_count(&instruction), builder_.CreateAShr(parts.back(), 63));
      return parts;
    }
    case Instruction::FPToUI:
    case Instruction::FPToSI:
    case Instruction::PtrToInt:
      return {builder_.CreateCast(cast<CastInst>(instruction).getOpcode(), x, builder_.getInt64Ty())};
    default: refuse(instruction);
    }
  }

  // For an instruction with an ordinary result.
  Value *consume(Instruction &instruction) {
    Value *x = instruction.getOperand(0);
    Type *type = instruction.getType();
    switch (instruction.getOpcode()) {
    case Instruction::ICmp: return compare(cast<ICmpInst>(instruction));
    case Instruction::Trunc:
    case Instruction::ZExt: return builder_.CreateTrunc(get(x)[0], type);
    case Instruction::SExt: return builder_.CreateTrunc(get_signed(x)[0], type);
    case Instruction::UIToFP: return builder_.CreateUIToFP(get(x)[0], type);
    case Instruction::SIToFP: return builder_.CreateSIToFP(get_signed(x)[0], type);
    case Instruction::IntToPtr: return builder_.CreateIntToPtr(get(x)[0], type);
    default: refuse(instruction);
    }
  }

  [[noreturn]] static void refuse(const Instruction &instruction) {
    throw compile_error(std::string("SPIR-V has no '") + instruction.getOpcodeName() +
                        "' for integers of its width");
  }

  IRBuilder<> builder_;
  DenseMap<const Value *, words> known_;
  SmallVector<Instruction *> replaced_;
};

} // namespace

void legalise_integers(Function &entry) {
  removeUnreachableBlocks(entry);
  splitter state(entry);
  for (BasicBlock *block : ReversePostOrderTraversal<Function *>(&entry))
    for (Instruction &instruction : *block) state.split(instruction);
  state.finish();
}

} // namespace falx::codegen::spirv
