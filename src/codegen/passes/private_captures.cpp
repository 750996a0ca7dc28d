#include "codegen/passes/private_captures.hpp"

#include "codegen/kernel_module.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace falx::codegen {

using namespace llvm;

namespace {

void inline_calls(Function &function) {
  constexpr unsigned most_calls = 20000; // recursion is reported later
  SmallVector<CallBase *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&instruction)) calls.push_back(call);
  for (unsigned next = 0; next < std::min<size_t>(calls.size(), most_calls); ++next)
    if (InlineFunctionInfo result; InlineFunction(*calls[next], result).isSuccess())
      append_range(calls, result.InlinedCallSites);
}

void promote_variables(Function &function) {
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return TargetIRAnalysis(); });
  analyses.registerPass([] { return AssumptionAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  SROAPass(SROAOptions::PreserveCFG).run(function, analyses);
}

// It tries this on a copy, as later passes need the calls and variables as they are.
bool only_reads_through_argument(Function &kernel) {
  ValueToValueMapTy unused;
  Function &trial = *CloneFunction(&kernel, unused);
  inline_calls(trial);
  promote_variables(trial);
  const bool escapes = PointerMayBeCaptured(trial.getArg(0), true, UINT_MAX);
  trial.eraseFromParent();
  return !escapes;
}

} // namespace

void copy_captures_if_observable(Function &item, uint64_t bytes, Align alignment) {
  const auto found = find_if(item.getEntryBlock(), IsaPred<CallInst>);
  if (found == item.getEntryBlock().end() || calls_of(*item.getParent(), builtin::address_space_of).empty())
    return;
  auto &call = cast<CallInst>(*found);
  assert(call.getCalledFunction() && call.arg_size() == 1 && "load-kernel has made this call");
  if (only_reads_through_argument(*call.getCalledFunction())) return;
  IRBuilder<> builder(&*call.getFunction()->getEntryBlock().begin());
  AllocaInst *copy = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), bytes), 0U);
  copy->setAlignment(alignment);
  builder.SetInsertPoint(&call);
  builder.CreateMemCpy(copy, alignment, call.getArgOperand(0), alignment, bytes);
  call.setArgOperand(0, copy);
}

} // namespace falx::codegen
