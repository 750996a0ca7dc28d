#include "codegen/passes/range_ids.hpp"

#include "codegen/kernel_module.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// The item_function that the kernel gives to __falx_for_each_item.
bool is_loop_body(const Function &function) {
  IRBuilder<> types(function.getContext());
  Type *index = types.getInt64Ty();
  return function.hasAddressTaken() &&
         function.getFunctionType() ==
             FunctionType::get(types.getVoidTy(), {types.getPtrTy(), index, index, index}, false);
}

void replace_with_parameter(CallInst &query) {
  IRBuilder<> builder(&query);
  const Function &body = *query.getFunction();
  Value *id = body.getArg(1);
  for (const unsigned dimension : {1, 2})
    id = builder.CreateSelect(builder.CreateICmpEQ(query.getArgOperand(0), builder.getInt32(dimension)),
                              body.getArg(1 + dimension), id);
  query.replaceAllUsesWith(id);
  query.eraseFromParent();
}

// Moves the function's code one call up. Returns whether anything called it.
bool inline_into_callers(Function &function) {
  bool inlined = false;
  for (CallInst *call : calls_of(*function.getParent(), function.getName())) {
    InlineFunctionInfo unused;
    inlined |= call->getFunction() != &function && InlineFunction(*call, unused).isSuccess();
  }
  if (inlined && function.use_empty()) function.eraseFromParent();
  return inlined;
}

} // namespace

void define_range_ids(Module &module) {
  const auto resolve = [](CallInst *query) {
    if (!is_loop_body(*query->getFunction())) return inline_into_callers(*query->getFunction());
    replace_with_parameter(*query);
    return true;
  };
  // Each step changes the list.
  while (any_of(calls_of(module, builtin::global_id), resolve)) {
  }
}

} // namespace falx::codegen
