#include "codegen/spirv/pointers.hpp"

#include "codegen/kernel_module.hpp"
#include "codegen/passes/rewriting.hpp"
#include "codegen/passes/undefined_functions.hpp"
#include "codegen/spirv/instructions.hpp"

#include <falx/builtins.hpp>

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

namespace falx::codegen::spirv {

using namespace llvm;

namespace {

using place = falx::address_space;

bool reads_arguments(const Value &value) {
  const auto *load = dyn_cast<LoadInst>(&value);
  return load && getUnderlyingObject(load->getPointerOperand(), 0) == load->getFunction()->getArg(0);
}

std::optional<place> place_of(const Value &object) {
  if (isa<AllocaInst>(object)) return place::private_;
  if (object.getType()->getPointerAddressSpace() == local_space) return place::local;
  return isa<GlobalVariable>(object) || reads_arguments(object) ? std::optional(place::global) : std::nullopt;
}

Value *to_number(IRBuilder<> &builder, Value *pointer) {
  return builder.CreatePtrToInt(builder.CreateAddrSpaceCast(pointer, builder.getPtrTy()),
                                builder.getInt64Ty());
}

Value *simplify_pointer_use(IRBuilder<> &builder, Instruction &instruction) {
  Type *word = builder.getInt64Ty();
  if (auto *step = dyn_cast<GetElementPtrInst>(&instruction)) {
    if (step->getSourceElementType()->isIntegerTy(8) && step->getNumIndices() == 1 &&
        step->getOperand(1)->getType() == word)
      return nullptr;
    return builder.CreatePtrAdd(step->getPointerOperand(),
                                emitGEPOffset(&builder, step->getDataLayout(), step), "",
                                step->getNoWrapFlags());
  }
  if (auto *comparison = dyn_cast<ICmpInst>(&instruction);
      comparison && comparison->getOperand(0)->getType()->isPointerTy())
    return builder.CreateICmp(comparison->getPredicate(), to_number(builder, comparison->getOperand(0)),
                              to_number(builder, comparison->getOperand(1)));
  if (isa<PtrToAddrInst>(instruction)) return to_number(builder, instruction.getOperand(0));
  if (isa<IntToPtrInst>(instruction) && instruction.getType() == builder.getPtrTy() &&
      reads_arguments(*instruction.getOperand(0)))
    return builder.CreateAddrSpaceCast(
        builder.CreateIntToPtr(instruction.getOperand(0), builder.getPtrTy(global_space)),
        builder.getPtrTy());

  if (!isa<LoadInst, StoreInst>(instruction)) return nullptr;
  Type *type = getLoadStoreType(&instruction);
  if (!type->isPointerTy() && !type->isIntegerTy(1)) return nullptr;
  Type *stored = type->isPointerTy() ? word : builder.getInt8Ty();
  Value *address = getLoadStorePointerOperand(&instruction);
  const Align alignment = getLoadStoreAlignment(&instruction);
  if (auto *store = dyn_cast<StoreInst>(&instruction)) {
    Value *value = store->getValueOperand();
    return builder.CreateAlignedStore(type->isPointerTy() ? to_number(builder, value)
                                                          : builder.CreateZExt(value, stored),
                                      address, alignment, store->isVolatile());
  }
  Value *bits = builder.CreateAlignedLoad(stored, address, alignment, instruction.isVolatile());
  return type->isPointerTy()
             ? builder.CreateAddrSpaceCast(builder.CreateIntToPtr(bits, builder.getPtrTy()), type)
             : builder.CreateIsNotNull(bits);
}

bool computes_with(const Instruction &instruction, const Type *type) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (call ? call->getCalledFunction() && is_import(*call->getCalledFunction())
           : !isa<UnaryOperator, BinaryOperator, CmpInst, CastInst>(instruction) ||
                 isa<BitCastInst>(instruction))
    return false;
  return instruction.getType() == type ||
         any_of(instruction.operand_values(), [&](const Value *each) { return each->getType() == type; });
}

} // namespace

bool fold_address_space_queries(Function &entry) {
  bool changed = false;
  for (CallInst *call : calls_of(*entry.getParent(), builtin::address_space_of)) {
    SmallVector<const Value *> objects;
    getUnderlyingObjects(call->getArgOperand(0), objects, nullptr, 0);
    const std::optional<place> first = objects.empty() ? std::nullopt : place_of(*objects.front());
    if (!first || any_of(objects, [&](const Value *each) { return place_of(*each) != first; })) continue;
    call->replaceAllUsesWith(ConstantInt::get(call->getType(), static_cast<uint32_t>(*first)));
    call->eraseFromParent();
    changed = true;
  }
  return changed;
}

void lower_address_space_queries(Function &entry, Instruction &local_bytes) {
  for (CallInst *call : calls_of(*entry.getParent(), builtin::address_space_of)) {
    IRBuilder<> builder(call);
    Value *address = to_number(builder, call->getArgOperand(0));
    Value *answer = builder.getInt32(static_cast<uint32_t>(place::global));
    const auto consider = [&](Value *start, Value *bytes, place where) {
      Value *inside = builder.CreateICmpULT(builder.CreateSub(address, to_number(builder, start)), bytes);
      answer = builder.CreateSelect(inside, builder.getInt32(static_cast<uint32_t>(where)), answer);
    };
    consider(entry.getArg(1), &local_bytes, place::local);
    for (Instruction &instruction : make_early_inc_range(entry.getEntryBlock()))
      if (auto *variable = dyn_cast<AllocaInst>(&instruction)) {
        variable->moveBefore(entry.getEntryBlock().begin());
        const TypeSize bytes =
            variable->getAllocationSize(entry.getDataLayout()).value_or(TypeSize::getZero());
        consider(variable, builder.getInt64(bytes), place::private_);
      }
    call->replaceAllUsesWith(answer);
    call->eraseFromParent();
  }
}

void simplify_pointers(Function &entry) { rewrite_all(entry, simplify_pointer_use); }

void make_pointers_generic(Function &entry, ArrayRef<Type *> stored_only) {
  LLVMContext &context = entry.getContext();
  PointerType *generic = PointerType::get(context, generic_space);
  const auto map = [&](Type *type) -> Type * {
    if (type == PointerType::get(context, 0)) return generic;
    return is_contained(stored_only, type) ? IntegerType::get(context, type->getPrimitiveSizeInBits()) : type;
  };
  if (Type *real = Type::getDoubleTy(context);
      is_contained(stored_only, real) &&
      any_of(instructions(entry), [&](const Instruction &each) { return computes_with(each, real); }))
    throw compile_error("it computes with double, and the target lacks aspect::fp64, which spirv64+fp64 has");
  SmallVector<Value *> roots;
  if (entry.getArg(0)->hasByValAttr()) roots.push_back(entry.getArg(0));
  for (Instruction &instruction : instructions(entry)) {
    if (isa<AllocaInst>(instruction))
      roots.push_back(&instruction);
    else
      instruction.mutateType(map(instruction.getType()));
    for (Use &operand : instruction.operands()) {
      Type *type = map(operand->getType());
      if (!isa<ConstantData>(operand) || type == operand->getType()) continue;
      operand.set(isa<ConstantFP>(operand) ? ConstantExpr::getBitCast(cast<Constant>(operand), type)
                                           : Constant::getNullValue(type));
    }
  }
  // Only instructions that write a second result are given a variable as it is.
  for (Value *root : roots) {
    auto *variable = dyn_cast<Instruction>(root);
    auto *cast = new AddrSpaceCastInst(
        root, generic, "", variable ? std::next(variable->getIterator()) : entry.getEntryBlock().begin());
    for (Use &use : make_early_inc_range(root->uses()))
      if (use.getUser() != cast && !isa<CallInst>(use.getUser())) use.set(cast);
  }
}

} // namespace falx::codegen::spirv
