#include "codegen/cpu/group_loops.hpp"

#include "codegen/cpu/item_loops.hpp"
#include "codegen/passes/flatten.hpp"

#include <llvm/IR/IRBuilder.h>

namespace falx::codegen {

using namespace llvm;

Function &add_group_loops(kernel_module &kernel, const region_summary &regions, std::string_view library,
                          bool inlines) {
  Module &module = kernel.module();
  Function &item = *module.getFunction(builtin::cpu_resume);
  item.addFnAttr(Attribute::AlwaysInline);
  IRBuilder<> builder(module.getContext());
  Type *pointer = builder.getPtrTy();
  const auto link_loop = [&](StringRef name, ArrayRef<Type *> parameters) -> Function & {
    module.getOrInsertFunction(name, FunctionType::get(builder.getVoidTy(), parameters, false));
    kernel.link(library);
    define_constant(module, builtin::cpu_suspend_kind, static_cast<uint32_t>(regions.suspends));
    declare_item_loop_marker(module);
    return *module.getFunction(name);
  };
  // With the work-item inside it already, each inlined copy of this holds one region, and not all of them.
  if (!regions.states.empty()) {
    Function &run_region = link_loop(builtin::cpu_run_region, {pointer, builder.getInt32Ty()});
    if (inlines) flatten(kernel, run_region);
  }
  Function &entry = link_loop(builtin::cpu_run_groups,
                              {pointer, builder.getInt64Ty(), builder.getInt64Ty(), pointer, pointer});

  Function &dispatch = *module.getFunction(builtin::cpu_dispatch);
  const auto new_block = [&] { return BasicBlock::Create(module.getContext(), "", &dispatch); };
  builder.SetInsertPoint(new_block());
  if (!inlines) {
    keep_as_call(item);
    for (CallInst *marker : calls_of(module, builtin::cpu_item_loop)) marker->eraseFromParent();
    if (!regions.states.empty())
      builder.CreateCall(module.getFunction(builtin::cpu_run_region),
                         {dispatch.getArg(0), dispatch.getArg(1)});
    builder.CreateRetVoid();
    return entry;
  }
  BasicBlock *done = new_block();
  SwitchInst *choice = builder.CreateSwitch(dispatch.getArg(1), done);
  for (const uint32_t state : regions.states) {
    builder.SetInsertPoint(new_block());
    choice->addCase(builder.getInt32(state), builder.GetInsertBlock());
    builder.CreateCall(module.getFunction(builtin::cpu_run_region),
                       {dispatch.getArg(0), builder.getInt32(state)});
    builder.CreateRetVoid();
  }
  builder.SetInsertPoint(done);
  builder.CreateUnreachable();
  return entry;
}

} // namespace falx::codegen
