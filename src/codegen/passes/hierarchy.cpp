#include "codegen/passes/hierarchy.hpp"

#include "codegen/passes/flatten.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace falx::codegen {

using namespace llvm;

namespace {

constexpr StringLiteral private_bytes = "falx-private-bytes";
constexpr StringLiteral private_alignment = "falx-private-alignment";

void replace(Instruction &old, Value *value) {
  old.replaceAllUsesWith(value);
  old.eraseFromParent();
}

Value *call(IRBuilder<> &builder, StringRef name, Type *result) {
  return builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, result));
}

void barrier(IRBuilder<> &builder) { call(builder, builtin::group_barrier, builder.getVoidTy()); }

Value *local_block(Function &item, uint64_t bytes, Align alignment) {
  IRBuilder<> builder(&*item.getEntryBlock().begin());
  const FunctionCallee callee = item.getParent()->getOrInsertFunction(
      builtin::static_local_memory, builder.getPtrTy(), builder.getInt64Ty(), builder.getInt64Ty());
  return builder.CreateCall(callee, {builder.getInt64(bytes), builder.getInt64(alignment.value())});
}

void reserve_private_memory(Function &item) {
  uint64_t end = 0;
  Align strictest;
  for (CallInst *site : calls_of(*item.getParent(), builtin::reserve_private)) {
    if (site->getFunction() != &item)
      throw compile_error("it declares private_memory outside the scope of a work-group");
    const Align alignment(cast<ConstantInt>(site->getArgOperand(1))->getZExtValue());
    const uint64_t offset = alignTo(end, alignment);
    end = offset + cast<ConstantInt>(site->getArgOperand(0))->getZExtValue();
    strictest = std::max(strictest, alignment);
    replace(*site, ConstantInt::get(site->getType(), offset));
  }
  item.addFnAttr(private_bytes, utostr(end));
  item.addFnAttr(private_alignment, utostr(strictest.value()));
}

// Afterwards every work-item computes the same values in the group scope.
void make_uniform(Function &item) {
  for (Instruction &instruction : make_early_inc_range(instructions(item))) {
    instruction.setMetadata(LLVMContext::MD_noalias, nullptr);
    if (instruction.isLifetimeStartOrEnd() || isa<AssumeInst, NoAliasScopeDeclInst>(instruction)) {
      instruction.eraseFromParent();
    } else if (is_contained({builtin::local_id, builtin::local_linear_id}, callee_name(instruction))) {
      replace(instruction, ConstantInt::get(instruction.getType(), 0));
    } else if (auto *variable = dyn_cast<AllocaInst>(&instruction)) {
      const std::optional<TypeSize> size = variable->getAllocationSize(item.getDataLayout());
      if (!size) throw compile_error("it has a variable-length array, which devices do not allow");
      replace(*variable, local_block(item, *size, variable->getAlign()));
    }
  }
}

bool is_for_all_items(const Instruction &instruction) {
  return instruction.isTerminator() || calls_builtin_with(instruction, trait::for_all_items);
}

// The others wait while the leader runs from `first` to `last`, and get the values that it computes there.
void give_to_leader(Instruction &first, Instruction &last) {
  assert(first.getParent() == last.getParent() && !last.isTerminator() && "a run ends with its block");
  Function &item = *first.getFunction();
  IRBuilder<> builder(&first);
  barrier(builder);
  Value *is_leader = builder.CreateIsNull(call(builder, builtin::local_linear_id, builder.getInt32Ty()));
  BasicBlock *before = first.getParent();
  BasicBlock *guarded = before->splitBasicBlock(&first);
  BasicBlock *after = guarded->splitBasicBlock(last.getNextNode());
  ReplaceInstWithInst(before->getTerminator(), BranchInst::Create(guarded, after, is_leader));

  builder.SetInsertPoint(after, after->begin());
  barrier(builder);
  const auto is_outside = [&](const Use &use) {
    return cast<Instruction>(use.getUser())->getParent() != guarded;
  };
  for (Instruction &value : *guarded) {
    if (none_of(value.uses(), is_outside)) continue;
    const DataLayout &layout = item.getDataLayout();
    Value *slot =
        local_block(item, layout.getTypeAllocSize(value.getType()), layout.getABITypeAlign(value.getType()));
    value.replaceUsesWithIf(builder.CreateLoad(value.getType(), slot), is_outside);
    IRBuilder<>(guarded->getTerminator()).CreateStore(&value, slot);
  }
}

void guard_effects(Function &item) {
  SmallVector<std::pair<Instruction *, Instruction *>> runs;
  bool in_run = false;
  for (Instruction &instruction : instructions(item)) {
    if (is_for_all_items(instruction)) {
      in_run = false;
    } else if (instruction.mayWriteToMemory()) {
      if (!std::exchange(in_run, true)) runs.emplace_back(&instruction, nullptr);
      runs.back().second = &instruction;
    }
  }
  for (const auto &[first, last] : runs) give_to_leader(*first, *last);
}

} // namespace

void lower_group_scope(kernel_module &kernel, Function &item) {
  Module &module = kernel.module();
  for (Function &query : module)
    if (has_trait(query.getName(), trait::query)) {
      query.setDoesNotAccessMemory();
      query.setWillReturn();
    }
  // To the optimiser the group scope is one thread's code, which is what it means.
  flatten(kernel, item);
  kernel.simplify({});

  reserve_private_memory(item);
  make_uniform(item);
  guard_effects(item);
  for (CallInst *scope : calls_of(module, builtin::work_item_scope))
    if (scope->getFunction() == &item)
      for (Instruction *place : {static_cast<Instruction *>(scope), scope->getNextNode()}) {
        IRBuilder<> builder(place);
        barrier(builder);
      }

  // What the optimiser inferred without the other work-items no longer holds.
  for (Function &function : module) {
    if (function.isDeclaration()) continue;
    for (const Attribute::AttrKind kind : {Attribute::Memory, Attribute::NoSync, Attribute::WillReturn})
      function.removeFnAttr(kind);
  }
  for (Argument &parameter : item.args())
    for (const Attribute::AttrKind kind : {Attribute::ReadNone, Attribute::ReadOnly, Attribute::Captures})
      parameter.removeAttr(kind);
}

void place_private_block(Function &item) {
  const SmallVector<CallInst *> uses = calls_of(*item.getParent(), builtin::private_block);
  if (uses.empty()) return;
  if (!item.hasFnAttribute(private_bytes))
    throw compile_error("it uses private_memory, and is not a hierarchical kernel");
  IRBuilder<> builder(&*item.getEntryBlock().begin());
  AllocaInst *block = builder.CreateAlloca(
      ArrayType::get(builder.getInt8Ty(), item.getFnAttributeAsParsedInteger(private_bytes)));
  block->setAlignment(Align(item.getFnAttributeAsParsedInteger(private_alignment)));
  for (CallInst *use : uses) replace(*use, block);
}

} // namespace falx::codegen
