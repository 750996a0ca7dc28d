#include "codegen/passes/range_ids.hpp"

#include "codegen/kernel_module.hpp"
#include "codegen/passes/rewriting.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// The item_function that the kernel gives to __falx_for_each_item.
bool is_loop_body(const Function &function) {
  IRBuilder<> types(function.getContext());
  Type *index = types.getInt64Ty();
  return !function.isDeclaration() && function.hasAddressTaken() &&
         function.getFunctionType() ==
             FunctionType::get(types.getVoidTy(), {types.getPtrTy(), index, index, index}, false);
}

bool is_about_place(StringRef name, bool items_are_alone) {
  if (is_contained({builtin::global_id, builtin::group_id, builtin::group_count}, name)) return true;
  return items_are_alone && (has_trait(name, trait::collective | trait::work_item_id) ||
                             is_contained({builtin::group_size, builtin::static_local_memory}, name));
}

// Brings the calls that are about the work-item's place into the body. Reductions make the same calls outside
// it.
void inline_askers(Function &body, bool items_are_alone) {
  SetVector<const Function *> askers;
  for (const Function &function : *body.getParent())
    if (is_about_place(function.getName(), items_are_alone)) askers.insert(&function);
  for (size_t next = 0; next < askers.size(); ++next)
    for (const User *user : askers[next]->users())
      if (const auto *call = dyn_cast<CallInst>(user)) askers.insert(call->getFunction());

  // Only recursion, which a later pass refuses, goes deeper than there are functions.
  for (size_t depth = 0; depth < askers.size(); ++depth) {
    SmallVector<CallInst *> calls;
    for (Instruction &each : instructions(body))
      if (auto *call = dyn_cast<CallInst>(&each);
          call && askers.contains(call->getCalledFunction()) && !call->getCalledFunction()->isDeclaration())
        calls.push_back(call);
    if (calls.empty()) return;
    for (CallInst *call : calls) {
      InlineFunctionInfo unused;
      InlineFunction(*call, unused);
    }
  }
}

Value *index_in(IRBuilder<> &builder, const CallInst &query) {
  const Function &body = *query.getFunction();
  Value *index = body.getArg(1);
  for (const unsigned dimension : {1, 2})
    index = builder.CreateSelect(builder.CreateICmpEQ(query.getArgOperand(0), builder.getInt32(dimension)),
                                 body.getArg(1 + dimension), index);
  return index;
}

Value *answer_in_tiles(IRBuilder<> &builder, CallInst &query) {
  if (calls(query, builtin::global_id)) return index_in(builder, query);
  if (!calls(query, builtin::group_id) && !calls(query, builtin::group_count)) return nullptr;
  Value *dimension = query.getArgOperand(0);
  Value *tile = builder.CreateZExt(call_named(builder, builtin::group_size, builder.getInt32Ty(), dimension),
                                   query.getType());
  if (calls(query, builtin::group_id)) return builder.CreateUDiv(index_in(builder, query), tile);
  Value *size = call_named(builder, builtin::global_size, query.getType(), dimension);
  return builder.CreateUDiv(builder.CreateAdd(size, builder.CreateSub(tile, builder.getInt64(1))), tile);
}

Value *answer_alone(IRBuilder<> &builder, CallInst &query) {
  const StringRef name = callee_name(query);
  const auto number = [&](unsigned position) {
    return cast<ConstantInt>(query.getArgOperand(position))->getZExtValue();
  };
  if (name == builtin::local_id || name == builtin::local_linear_id) return builder.getInt32(0);
  if (name == builtin::group_size || name == builtin::active_lanes)
    return ConstantInt::get(query.getType(), 1);
  if (name == builtin::static_local_memory) {
    AllocaInst *own = make_variable(*query.getFunction(), ArrayType::get(builder.getInt8Ty(), number(0)));
    own->setAlignment(Align(number(1)));
    return own;
  }
  if (!is_collective(query)) return nullptr;
  if (query.getType()->isVoidTy()) return builder.getTrue();
  const unsigned own_value = name == builtin::combine_lanes ? 2 : has_trait(name, trait::of_some_lanes);
  return builder.CreateZExt(query.getArgOperand(own_value), query.getType());
}

} // namespace

void define_range_ids(Module &module, bool items_are_alone) {
  for (Function &body : module) {
    if (!is_loop_body(body)) continue;
    inline_askers(body, items_are_alone);
    rewrite_all(body, [&](IRBuilder<> &builder, Instruction &each) -> Value * {
      auto *query = dyn_cast<CallInst>(&each);
      if (!query) return nullptr;
      Value *answer = answer_in_tiles(builder, *query);
      return answer || !items_are_alone ? answer : answer_alone(builder, *query);
    });
  }
  // What was inlined away would still count as the kernel's use of groups.
  for (bool erased = true; std::exchange(erased, false);)
    for (Function &function : make_early_inc_range(module))
      if (function.use_empty() && function.isDiscardableIfUnused()) {
        function.eraseFromParent();
        erased = true;
      }
}

} // namespace falx::codegen
