#include "codegen/passes/memory_effects.hpp"

#include "codegen/kernel_module.hpp"

#include <falx/builtins.hpp>

#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// Builtins that return a pointer give one to local or private memory.
bool is_kernels_own(const Value &object) {
  if (const auto *call = dyn_cast<CallInst>(&object))
    return call->getCalledFunction() && is_reserved_name(call->getCalledFunction()->getName());
  return isa<AllocaInst, GlobalVariable, ConstantPointerNull, UndefValue>(object);
}

SmallVector<const Value *> shared_objects(const Value &pointer) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(&pointer, objects, nullptr, 0);
  erase_if(objects, [](const Value *object) { return is_kernels_own(*object); });
  return objects;
}

bool takes_shared_memory(const Instruction &instruction) {
  return any_of(instruction.operand_values(), [](const Value *operand) {
    return operand->getType()->isPointerTy() && !isa<Function, InlineAsm>(operand) &&
           !shared_objects(*operand).empty();
  });
}

bool is_relaxed(const Instruction &instruction) {
  if (!calls_builtin_with(instruction, trait::orders_memory)) return false;
  const auto &call = cast<CallInst>(instruction);
  const auto *order = dyn_cast<ConstantInt>(call.getArgOperand(call.arg_size() - 2));
  return order && order->equalsInt(static_cast<uint64_t>(atomic_order::relaxed));
}

// Whether the kernel may act on a value that another has just written.
bool polls(const Instruction &instruction) {
  if (instruction.isVolatile() || instruction.isAtomic()) return takes_shared_memory(instruction);
  const auto *call = dyn_cast<CallBase>(&instruction);
  if (!call || !call->mayWriteToMemory() || !takes_shared_memory(*call)) return false;
  return !call->use_empty() || !call->getCalledFunction() || !call->getCalledFunction()->isDeclaration();
}

bool is_fence(const Instruction &instruction) {
  const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  return isa<FenceInst>(instruction) ||
         (intrinsic && intrinsic->getCalledFunction()->isConvergent() && intrinsic->mayWriteToMemory()) ||
         (calls_builtin_with(instruction, trait::orders_memory | trait::collective) &&
          !is_relaxed(instruction));
}

class write_finder {
public:
  // Nothing if it has assembly, which may get an address as an integer, or another opaque call.
  std::optional<SetVector<const Value *>> objects_written_by(const Function &function) {
    SetVector<const Value *> objects;
    for (const Instruction &instruction : instructions(function)) {
      if (!instruction.mayWriteToMemory() || isa<FenceInst>(instruction)) continue;
      SmallVector<const Value *> pointers;
      if (const auto *call = dyn_cast<CallBase>(&instruction)) {
        if (!writes_only_through_arguments(call->getCalledFunction())) return std::nullopt;
        for (const Use &argument : call->args())
          if (!call->onlyReadsMemory(call->getArgOperandNo(&argument))) pointers.push_back(argument);
      } else {
        pointers = {
            instruction.getOperand(isa<StoreInst>(instruction) ? StoreInst::getPointerOperandIndex() : 0)};
      }
      for (const Value *pointer : pointers)
        if (pointer->getType()->isPtrOrPtrVectorTy()) objects.insert_range(shared_objects(*pointer));
    }
    return objects;
  }

private:
  bool writes_only_through_arguments(const Function *callee) {
    if (!callee || callee->isDeclaration()) return callee != nullptr;
    if (const auto [known, is_new] = callees_.try_emplace(callee, false); !is_new) return known->second;
    const auto objects = objects_written_by(*callee);
    return callees_[callee] = objects && all_of(*objects, IsaPred<Argument>);
  }

  DenseMap<const Function *, bool> callees_;
};

} // namespace

std::optional<SetVector<const Value *>> written_bases(const Function &kernel) {
  auto objects = write_finder().objects_written_by(kernel);
  return objects && all_of(*objects, IsaPred<LoadInst>) ? std::move(objects) : std::nullopt;
}

synchronisation::synchronisation(const Function &kernel) {
  const bool has_fences =
      any_of(*kernel.getParent(), [](const Function &each) { return any_of(instructions(each), is_fence); });
  df_iterator_default_set<const BasicBlock *> reached;
  for (const Instruction &instruction : instructions(kernel)) {
    if (!polls(instruction)) continue;
    may_wait_ = true;
    if (is_relaxed(instruction) && !has_fences) continue;
    first_.try_emplace(instruction.getParent(), &instruction);
    for (const BasicBlock *next : successors(&*instruction.getParent()))
      for (const BasicBlock *later : depth_first_ext(next, reached)) first_[later] = &later->front();
  }
}

bool synchronisation::may_precede(const Instruction &instruction) const {
  const Instruction *first = first_.lookup(instruction.getParent());
  return first && !instruction.comesBefore(first);
}

} // namespace falx::codegen
