#include "codegen/passes/lower_atomics.hpp"

#include "codegen/kernel_module.hpp"

#include <falx/builtins.hpp>

#include <llvm/IR/IRBuilder.h>

namespace falx::codegen {

using namespace llvm;

namespace {

template <class Enum> Enum constant_or(const Value *value, Enum highest) {
  const auto *constant = dyn_cast<ConstantInt>(value);
  return constant ? static_cast<Enum>(constant->getLimitedValue(static_cast<uint64_t>(highest))) : highest;
}

// Order and scope are the last two arguments of every atomic builtin.
struct consistency {
  consistency(const CallInst &call, const scope_names &scopes) {
    assert(calls_builtin_with(call, trait::orders_memory));
    constexpr AtomicOrdering orders[] = {AtomicOrdering::Monotonic, AtomicOrdering::Acquire,
                                         AtomicOrdering::Release, AtomicOrdering::AcquireRelease,
                                         AtomicOrdering::SequentiallyConsistent};
    const unsigned count = call.arg_size();
    order = orders[static_cast<size_t>(constant_or(call.getArgOperand(count - 2), atomic_order::seq_cst))];
    scope = call.getContext().getOrInsertSyncScopeID(
        scopes[static_cast<size_t>(constant_or(call.getArgOperand(count - 1), atomic_scope::system))]);
  }

  AtomicOrdering for_load() const { return AtomicCmpXchgInst::getStrongestFailureOrdering(order); }
  AtomicOrdering for_store() const {
    if (order == AtomicOrdering::Acquire) return AtomicOrdering::Monotonic;
    return order == AtomicOrdering::AcquireRelease ? AtomicOrdering::Release : order;
  }

  AtomicOrdering order;
  SyncScope::ID scope;
};

bool is_float(atomic_type type) { return type == atomic_type::f32 || type == atomic_type::f64; }

IntegerType *bits_of(IRBuilder<> &builder, atomic_type type) {
  const bool narrow = type == atomic_type::i32 || type == atomic_type::u32 || type == atomic_type::f32;
  return builder.getIntNTy(narrow ? 32 : 64);
}

AtomicRMWInst::BinOp modification(atomic_operation operation, atomic_type type) {
  const auto by_type = [&](AtomicRMWInst::BinOp floating, AtomicRMWInst::BinOp with_sign,
                           AtomicRMWInst::BinOp without_sign) {
    if (is_float(type)) return floating;
    return type == atomic_type::i32 || type == atomic_type::i64 ? with_sign : without_sign;
  };
  switch (operation) {
  case atomic_operation::add: return by_type(AtomicRMWInst::FAdd, AtomicRMWInst::Add, AtomicRMWInst::Add);
  case atomic_operation::min: return by_type(AtomicRMWInst::FMin, AtomicRMWInst::Min, AtomicRMWInst::UMin);
  case atomic_operation::max: return by_type(AtomicRMWInst::FMax, AtomicRMWInst::Max, AtomicRMWInst::UMax);
  case atomic_operation::bit_and: return AtomicRMWInst::And;
  case atomic_operation::bit_or: return AtomicRMWInst::Or;
  case atomic_operation::bit_xor: return AtomicRMWInst::Xor;
  default: return AtomicRMWInst::Xchg;
  }
}

Value *lower_operation(CallInst &call, const consistency &memory) {
  IRBuilder<> builder(&call);
  const auto operation = constant_or(call.getArgOperand(0), atomic_operation::max);
  const auto type = constant_or(call.getArgOperand(1), atomic_type::f64);
  IntegerType *bits = bits_of(builder, type);
  const Align alignment(bits->getBitWidth() / 8);
  Value *address = call.getArgOperand(2);
  Value *operand = builder.CreateTrunc(call.getArgOperand(3), bits);

  if (operation == atomic_operation::store) {
    builder.CreateAlignedStore(operand, address, alignment)->setAtomic(memory.for_store(), memory.scope);
    return builder.getInt64(0);
  }
  if (operation == atomic_operation::load) {
    LoadInst *load = builder.CreateAlignedLoad(bits, address, alignment);
    load->setAtomic(memory.for_load(), memory.scope);
    return builder.CreateZExt(load, call.getType());
  }
  const AtomicRMWInst::BinOp kind = modification(operation, type);
  if (AtomicRMWInst::isFPOperation(kind))
    operand = builder.CreateBitCast(operand,
                                    type == atomic_type::f32 ? builder.getFloatTy() : builder.getDoubleTy());
  Value *old = builder.CreateAtomicRMW(kind, address, operand, alignment, memory.order, memory.scope);
  return builder.CreateZExt(builder.CreateBitCast(old, bits), call.getType());
}

Value *lower_compare_exchange(CallInst &call, const consistency &memory) {
  IRBuilder<> builder(&call);
  IntegerType *bits = bits_of(builder, constant_or(call.getArgOperand(0), atomic_type::f64));
  Value *result = builder.CreateAtomicCmpXchg(
      call.getArgOperand(1), builder.CreateTrunc(call.getArgOperand(2), bits),
      builder.CreateTrunc(call.getArgOperand(3), bits), Align(bits->getBitWidth() / 8), memory.order,
      memory.for_load(), memory.scope);
  return builder.CreateZExt(builder.CreateExtractValue(result, 0), call.getType());
}

} // namespace

void lower_atomics(Module &module, const scope_names &scopes) {
  for (const auto &[name, lower] : {std::pair{builtin::atomic, &lower_operation},
                                    std::pair{builtin::atomic_compare_exchange, &lower_compare_exchange}})
    for (CallInst *call : calls_of(module, name)) {
      call->replaceAllUsesWith(lower(*call, consistency(*call, scopes)));
      call->eraseFromParent();
    }
  for (CallInst *call : calls_of(module, builtin::fence)) {
    const consistency memory(*call, scopes);
    if (memory.order != AtomicOrdering::Monotonic) IRBuilder<>(call).CreateFence(memory.order, memory.scope);
    call->eraseFromParent();
  }
}

} // namespace falx::codegen
