#include "frontend/stdpar/algorithm_kernels.hpp"

#include "abi/builtin_table.hpp"
#include "frontend/embed.hpp"
#include "frontend/extract.hpp"
#include "frontend/failure_lines.hpp"
#include "frontend/stdpar/host_only_code.hpp"
#include "frontend/stdpar/kernel_pointers.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::frontend {
namespace {

using namespace llvm;
namespace plan_flag = stdpar::plan_flag;

constexpr StringLiteral entry_prefix = "_ZN4falx6stdpar12kernel_entryI";
constexpr StringLiteral plan_builtin = "__falx_kernel_plan";
constexpr unsigned most_instructions = 200'000;

device_roots take_algorithms(device_roots &roots) {
  device_roots taken{.notes = roots.notes};
  for (const host_kernel &kernel : roots.on_host)
    if (kernel.entry->getName().starts_with(entry_prefix)) {
      taken.on_host.push_back(kernel);
      taken.kernels[kernel.entry] = roots.kernels[kernel.entry];
    }
  erase_if(roots.on_host, [&](const host_kernel &kernel) { return taken.kernels.contains(kernel.entry); });
  roots.kernels.remove_if([&](const auto &kernel) { return taken.kernels.contains(kernel.first); });
  return taken;
}

// Inlines every call, and puts variables in registers. It changes no result. Returns false if the function
// grows too large.
bool flatten(Function &function) {
  SmallVector<CallBase *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&instruction)) calls.push_back(call);
  for (unsigned size = 0; !calls.empty();) {
    CallBase *call = calls.pop_back_val();
    if (call->getCalledFunction()->isDeclaration()) continue;
    size += call->getCalledFunction()->getInstructionCount();
    InlineFunctionInfo inlined;
    if (size > most_instructions || !InlineFunction(*call, inlined, false, nullptr, false).isSuccess())
      return false;
    append_range(calls, inlined.InlinedCallSites);
  }
  FunctionAnalysisManager analyses;
  PassBuilder().registerFunctionAnalyses(analyses);
  FunctionPassManager passes;
  passes.addPass(SROAPass(SROAOptions::PreserveCFG));
  passes.addPass(InstSimplifyPass());
  constexpr int most_rounds = 8;
  for (int round = 0; round < most_rounds && !passes.run(function, analyses).areAllPreserved(); ++round) {
  }
  return true;
}

Function *item_function_of(Function &entry) {
  for (Instruction &instruction : instructions(entry))
    if (auto *call = dyn_cast<CallBase>(&instruction);
        call && call->getCalledOperand()->getName() == builtin::for_each_item)
      return cast<Function>(call->getArgOperand(1));
  return nullptr;
}

bool is_costly(const Function &item) {
  constexpr unsigned few_instructions = 1000;
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> loops;
  FindFunctionBackedges(item, loops);
  return !loops.empty() || item.getInstructionCount() > few_instructions;
}

algorithm_plan make_plan(Module &host, Function &entry, kernel_description &kernel) {
  algorithm_plan plan{.functor_bytes = kernel.functor_size, .refusal = why_host_only(host, entry)};
  const bool is_range = kernel.kind == launch_kind::range;
  const bool is_flat = plan.refusal.empty() && flatten(entry);
  Function *item = is_flat && is_range ? item_function_of(entry) : nullptr;
  if (plan.refusal.empty() && (!is_flat || (item && !flatten(*item)))) plan.refusal = "its code is too large";
  if (is_range && (!plan.refusal.empty() || is_costly(*item))) plan.flags |= plan_flag::is_costly;
  if (!plan.refusal.empty()) return plan;
  plan_pointers(host, entry, item, kernel, plan);
  settle_for_file_name(entry);
  if (item) settle_for_file_name(*item);
  return plan;
}

Constant *store_constant(Module &host, Constant *value) {
  return new GlobalVariable(host, value->getType(), true, GlobalValue::PrivateLinkage, value, "falx.plan");
}

// As a stdpar::kernel_plan.
Constant *store_plan(Module &host, const algorithm_plan &plan, const kernel_description &kernel) {
  IRBuilder<> types(host.getContext());
  Constant *null = ConstantPointerNull::get(types.getPtrTy());
  SmallVector<Constant *> pointers;
  for (const stdpar::pointer_use &use : plan.pointers)
    pointers.push_back(ConstantStruct::getAnon(
        {use.variable ? static_cast<Constant *>(const_cast<void *>(use.variable)) : null,
         types.getInt32(use.position), types.getInt32(use.copy_bytes), types.getInt32(use.copy_position),
         types.getInt32(static_cast<uint32_t>(use.copy_offset)), types.getInt8(use.writes)}));
  return store_constant(
      host, ConstantStruct::getAnon(
                {plan.refusal.empty() ? null : types.CreateGlobalString(plan.refusal, "", 0, &host),
                 store_constant(host, ConstantStruct::getAnon(host.getContext(), pointers)),
                 types.getInt32(pointers.size()), types.getInt32(plan.functor_bytes),
                 types.getInt32(kernel.functor_size), types.getInt32(plan.flags)}));
}

void replace_calls(Function &entry, StringRef builtin, Constant *result) {
  for (User *user : to_vector(entry.users()))
    if (auto *call = dyn_cast<CallInst>(user); call && call->getCalledOperand()->getName() == builtin) {
      call->replaceAllUsesWith(result);
      call->eraseFromParent();
    }
}

} // namespace

void outline_algorithms(Module &host, device_roots &roots, bool is_for_host_only) {
  device_code code{
      .how = {.for_device = false}, .parsed = {.succeeded = true}, .roots = take_algorithms(roots)};
  if (code.roots.empty()) return;
  code.device = extract_device_code(host, code.roots, "");
  find_kernel_requirements(host, host, *code.device, code.roots);
  for (auto &[on_host, kernel] : code.roots.kernels) {
    Function &entry = *code.device->getFunction(kernel.symbol);
    algorithm_plan plan = make_plan(host, entry, kernel);
    if (is_for_host_only) plan.refusal = "its file was compiled with -stdpar=multicore";
    if (!plan.refusal.empty()) {
      plan.pointers.clear();
      replace_calls(*on_host, builtin::kernel, ConstantPointerNull::get(on_host->getType()));
      kernel.symbol.clear();
    }
    replace_calls(*on_host, plan_builtin, store_plan(host, plan, kernel));
  }
  erase_if(code.roots.on_host,
           [&](const host_kernel &kernel) { return code.roots.kernels[kernel.entry].symbol.empty(); });
  code.roots.kernels.remove_if([](const auto &kernel) { return kernel.second.symbol.empty(); });
  if (code.roots.empty()) return;
  remove_unreachable_code(*code.device, code.roots);
  embed_device_code(host, code);
}

} // namespace falx::frontend
