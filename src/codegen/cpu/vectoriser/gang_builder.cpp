#include "codegen/cpu/vectoriser/gang_builder.hpp"

#include "codegen/cpu/split_regions.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/SaveAndRestore.h>

namespace falx::codegen {

using namespace llvm;

namespace {

template <class Field> Value *build_aggregate(IRBuilder<> &builder, Type *type, Field field) {
  Value *result = PoisonValue::get(type);
  for (unsigned index = 0; index < gang_builder::field_count(type); ++index)
    result = builder.CreateInsertValue(result, field(index), index);
  return result;
}

// `type` with each of its fields changed.
template <class Change> Type *map_fields(Type *type, Change change) {
  if (type->isArrayTy())
    return ArrayType::get(change(type->getArrayElementType()), type->getArrayNumElements());
  return StructType::get(type->getContext(), to_vector(map_range(type->subtypes(), change)));
}

} // namespace

gang_builder::gang_builder(BasicBlock &prologue, const gang_analysis &shapes, const vector_unit &unit)
    : IRBuilder(&prologue), shapes(shapes), unit(unit), lanes(shapes.lanes()), prologue_(prologue) {}

Value *gang_builder::base(Value *old) const {
  assert(shapes[old].is_exact() && "only an exact value has a base");
  return isa<Instruction>(old) ? built_.at(old) : old;
}

Value *gang_builder::vector(Value *old) {
  const shape own = shapes[old];
  return own.is_exact() ? ramp(base(old), own.stride) : built_.at(old);
}

Value *gang_builder::in_first_active_lane(Value *old) {
  if (shapes[old].is_uniform()) return base(old);
  return in_lane(old,
                 CreateZExt(CreateBinaryIntrinsic(Intrinsic::cttz, bits_of(mask), getTrue()), getInt64Ty()));
}

Value *gang_builder::in_last_active_lane(Value *old) {
  if (shapes[old].is_uniform()) return base(old);
  Value *later = CreateZExt(CreateBinaryIntrinsic(Intrinsic::ctlz, bits_of(mask), getTrue()), getInt64Ty());
  return in_lane(old, CreateSub(getInt64(lanes - 1), later));
}

Value *gang_builder::in_lane(Value *old, Value *lane) {
  Type *type = old->getType();
  if (type->isAggregateType())
    return build_aggregate(
        *this, type, [&](unsigned field) { return element(CreateExtractValue(vector(old), field), lane); });
  if (!shapes[old].is_exact()) return element(vector(old), lane);
  Value *distance = CreateMul(lane, getInt64(shapes[old].stride));
  return type->isPointerTy() ? CreatePtrAdd(base(old), distance)
                             : CreateAdd(base(old), CreateTrunc(distance, type));
}

Value *gang_builder::element(Value *vector, Value *lane) {
  if (!vector->getType()->isIntOrIntVectorTy(1)) return CreateExtractElement(vector, lane);
  return CreateTrunc(CreateLShr(bits_of(CreateFreeze(vector)), CreateTrunc(lane, getIntNTy(lanes))),
                     getInt1Ty());
}

unsigned gang_builder::field_count(Type *aggregate) {
  return aggregate->isArrayTy() ? aggregate->getArrayNumElements() : aggregate->getStructNumElements();
}

Type *gang_builder::vector_type(Type *type) const {
  if (type->isAggregateType()) return map_fields(type, [&](Type *field) { return vector_type(field); });
  return FixedVectorType::get(type, lanes);
}

Value *gang_builder::broadcast(Value *scalar) {
  if (!scalar->getType()->isAggregateType()) return CreateVectorSplat(lanes, scalar);
  return build_aggregate(*this, vector_type(scalar->getType()),
                         [&](unsigned field) { return broadcast(CreateExtractValue(scalar, field)); });
}

Value *gang_builder::ramp(Value *base, int64_t stride) {
  if (stride == 0) return broadcast(base);
  Type *type = base->getType()->isPointerTy() ? getInt64Ty() : base->getType();
  Value *steps =
      CreateMul(CreateStepVector(vector_type(type)), ConstantInt::getSigned(vector_type(type), stride));
  return base->getType()->isPointerTy() ? CreatePtrAdd(base, steps) : CreateAdd(broadcast(base), steps);
}

Value *gang_builder::advanced(Value *base, int64_t distance) {
  if (distance == 0) return base;
  if (base->getType()->isPointerTy()) return CreatePtrAdd(base, getInt64(distance));
  return CreateAdd(base, ConstantInt::getSigned(base->getType(), distance));
}

Value *gang_builder::blend(Value *choice, Value *chosen, Value *other) {
  if (!chosen->getType()->isAggregateType()) return CreateSelect(choice, chosen, other);
  return build_aggregate(*this, chosen->getType(), [&](unsigned field) {
    return CreateSelect(choice, CreateExtractValue(chosen, field), CreateExtractValue(other, field));
  });
}

Instruction *gang_builder::repeat(const Instruction &old, values operands) {
  Instruction *copy = old.clone();
  for (const auto &[index, operand] : enumerate(operands)) copy->setOperand(index, operand);
  // These scopes speak of one work-item.
  copy->setMetadata(LLVMContext::MD_noalias, nullptr);
  return Insert(copy);
}

Value *gang_builder::holds_in_active_lanes(Value *flags) {
  Value *failed = CreateNot(CreateFreeze(flags));
  return CreateIsNull(bits_of(is_full() ? failed : CreateAnd(mask, failed)));
}

BasicBlock *gang_builder::new_block(const Twine &name) const {
  return BasicBlock::Create(getContext(), name, prologue_.getParent());
}

AllocaInst *gang_builder::new_variable(Type *type) const {
  return IRBuilder<>(&prologue_, prologue_.begin()).CreateAlloca(type);
}

Value *gang_builder::choose(Value *condition, emitter usual, emitter otherwise) {
  if (const auto *known = dyn_cast<ConstantInt>(condition)) return known->isOne() ? usual() : otherwise();
  BasicBlock *sides[] = {new_block(), new_block()};
  BasicBlock *join = new_block();
  CreateCondBr(condition, sides[0], sides[1], MDBuilder(getContext()).createBranchWeights(7, 1));
  Value *results[2] = {};
  for (const unsigned side : {0, 1}) {
    SetInsertPoint(sides[side]);
    results[side] = side == 0 ? usual() : otherwise();
    sides[side] = GetInsertBlock();
    CreateBr(join);
  }
  SetInsertPoint(join);
  if (!results[0] || results[0]->getType()->isVoidTy()) return nullptr;
  PHINode *result = CreatePHI(results[0]->getType(), 2);
  for (const unsigned side : {0, 1}) result->addIncoming(results[side], sides[side]);
  return result;
}

Value *gang_builder::if_full(emitter full, emitter partial) {
  if (is_full()) return full();
  if (is_rare) return partial();
  const auto with_all_lanes = [&] {
    const SaveAndRestore<Value *> all(mask, Constant::getAllOnesValue(mask->getType()));
    return full();
  };
  return choose(CreateIsNull(CreateNot(bits_of(mask))), with_all_lanes, partial);
}

Value *gang_builder::spill(Value *vector, unsigned number) {
  AllocaInst *&slot = spill_slots_[{vector->getType(), number}];
  if (!slot) {
    slot = new_variable(vector->getType());
    slot->setAlignment(Align(unit.bits / 8));
    slot->setMetadata(scratch_tag, MDNode::get(getContext(), {}));
  }
  CreateAlignedStore(vector, slot, slot->getAlign());
  return slot;
}

Value *gang_builder::for_each_lane(values operands, Type *result, bool is_brief,
                                   function_ref<Value *(values)> body) {
  const auto looped = [&] { return loop_over_lanes(operands, result, body); };
  const auto unrolled = [&] {
    Value *results = result->isVoidTy() ? nullptr : PoisonValue::get(vector_type(result));
    // Reading a lane from memory is faster than extracting it. The optimiser would undo that, but for
    // `volatile`.
    SmallVector<Value *> slots;
    for (Value *each : operands) {
      const bool is_wide = each->getType()->isVectorTy() && !isa<Constant>(each) && lanes >= 8 &&
                           is_contained({8U, 16U, 32U, 64U}, each->getType()->getScalarSizeInBits());
      slots.push_back(is_wide ? spill(each, slots.size()) : nullptr);
    }
    // Such a read waits for the stores of the lanes before it, so bytes are read eight at a time.
    SmallVector<Value *> words(operands.size());
    for (uint64_t lane = 0; lane < lanes; ++lane) {
      SmallVector<Value *> elements(operands);
      for (const auto &[each, slot, word] : zip(elements, slots, words)) {
        Type *type = each->getType()->getScalarType();
        if (slot && type->isIntegerTy(8) && prologue_.getDataLayout().isLittleEndian()) {
          if (lane % 8 == 0) word = CreateLoad(getInt64Ty(), CreateConstGEP1_64(type, slot, lane), true);
          each = CreateTrunc(CreateLShr(word, lane % 8 * 8), type);
        } else if (slot)
          each = CreateLoad(type, CreateConstGEP1_64(type, slot, lane), true);
        else if (each->getType()->isVectorTy())
          each = CreateExtractElement(each, lane);
      }
      Value *own = body(elements);
      if (results) results = CreateInsertElement(results, own, lane);
    }
    return results;
  };
  return is_brief && !is_rare && !result->isAggregateType() ? if_full(unrolled, looped) : looped();
}

// Vectors pass through memory, where a lane can be chosen at run time.
Value *gang_builder::loop_over_lanes(values operands, Type *result, function_ref<Value *(values)> body) {
  // Vectors of other integers are packed in memory.
  const auto stored_type = [&](Type *type) -> Type * {
    return type->isIntegerTy() ? getIntNTy(std::max(8U, std::bit_ceil(type->getIntegerBitWidth()))) : type;
  };
  unsigned slots = 0;
  SmallVector<Value *> inputs;
  for (Value *each : operands)
    inputs.push_back(
        each->getType()->isVectorTy()
            ? spill(CreateZExt(each, vector_type(stored_type(each->getType()->getScalarType()))), slots++)
            : nullptr);
  SmallVector<Type *> fields;
  if (!result->isVoidTy() && !result->isAggregateType()) fields.push_back(result);
  for (unsigned field = 0; result->isAggregateType() && field < field_count(result); ++field)
    fields.push_back(ExtractValueInst::getIndexedType(result, field));
  SmallVector<Value *> outputs;
  for (Type *field : fields)
    outputs.push_back(spill(PoisonValue::get(vector_type(stored_type(field))), slots++));

  Value *active = CreateZExt(bits_of(mask), getInt64Ty());
  BasicBlock *before = GetInsertBlock();
  BasicBlock *loop = new_block("each_lane");
  CreateBr(loop);
  SetInsertPoint(loop);
  PHINode *left = CreatePHI(getInt64Ty(), 2);
  left->addIncoming(active, before);
  Value *lane = CreateBinaryIntrinsic(Intrinsic::cttz, left, getTrue());
  SmallVector<Value *> own(operands);
  for (const auto &[operand, input] : zip(own, inputs)) {
    if (!input) continue;
    Type *type = operand->getType()->getScalarType();
    operand = CreateTrunc(CreateLoad(stored_type(type), CreateGEP(stored_type(type), input, lane)), type);
  }
  Value *made = body(own);
  for (const auto &[index, field] : enumerate(fields))
    CreateStore(
        CreateZExt(result->isAggregateType() ? CreateExtractValue(made, index) : made, stored_type(field)),
        CreateGEP(stored_type(field), outputs[index], lane));
  Value *rest = CreateAnd(left, CreateSub(left, getInt64(1)));
  left->addIncoming(rest, GetInsertBlock());
  BasicBlock *after = new_block();
  CreateCondBr(CreateIsNotNull(rest), loop, after);

  SetInsertPoint(after);
  const auto collect = [&](unsigned index) {
    return CreateTrunc(
        CreateAlignedLoad(vector_type(stored_type(fields[index])), outputs[index], Align(unit.bits / 8)),
        vector_type(fields[index]));
  };
  if (result->isAggregateType()) return build_aggregate(*this, vector_type(result), collect);
  return fields.empty() ? nullptr : collect(0);
}

} // namespace falx::codegen
