#include "codegen/cpu/item_loops.hpp"

#include "codegen/kernel_module.hpp"

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::codegen {

using namespace llvm;

namespace {

const SCEVAddRecExpr *recurrence_in(const Loop &loop, Value *value, ScalarEvolution &evolution) {
  const auto *recurrence = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(value));
  return recurrence && recurrence->getLoop() == &loop ? recurrence : nullptr;
}

// An access such as a[2 * i], which the vectoriser merges with its neighbours and so moves.
bool is_interleaved(const Loop &loop, Instruction &access, ScalarEvolution &evolution) {
  const SCEVAddRecExpr *address = recurrence_in(loop, getLoadStorePointerOperand(&access), evolution);
  const auto *step = address ? dyn_cast<SCEVConstant>(address->getStepRecurrence(evolution)) : nullptr;
  return step && step->getAPInt().abs() != access.getDataLayout().getTypeAllocSize(getLoadStoreType(&access));
}

// The private variables that remain in memory are reused by one work-item after another.
bool may_be_private(Instruction &access) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(getLoadStorePointerOperand(&access), objects, nullptr, 0);
  return any_of(objects, IsaPred<AllocaInst>);
}

void mark_parallel(Loop &loop, ScalarEvolution &evolution) {
  SmallVector<Instruction *> accesses;
  bool interleaved = false;
  bool follows_store = false;
  bool stored = false;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &instruction : *block) {
      if (!instruction.mayReadOrWriteMemory()) continue;
      accesses.push_back(&instruction);
      if (isa<AssumeInst, NoAliasScopeDeclInst>(instruction)) continue;
      if (!isa<LoadInst, StoreInst>(instruction) || may_be_private(instruction)) return;
      interleaved |= is_interleaved(loop, instruction, evolution);
      follows_store |= stored;
      stored |= isa<StoreInst>(instruction);
    }
  // The metadata hides dependences within one work-item too, and moving accesses past a store could break
  // those.
  if (interleaved && stored && (follows_store || loop.getNumBlocks() > 1)) return;

  LLVMContext &context = loop.getHeader()->getContext();
  MDNode *group = MDNode::getDistinct(context, {});
  for (Instruction *access : accesses)
    access->setMetadata(LLVMContext::MD_access_group,
                        uniteAccessGroups(access->getMetadata(LLVMContext::MD_access_group), group));
  MDNode *parallel = MDNode::get(context, {MDString::get(context, "llvm.loop.parallel_accesses"), group});
  loop.setLoopID(makePostTransformationMetadata(context, loop.getLoopID(), {}, parallel));
}

struct item_loop_pass : PassInfoMixin<item_loop_pass> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    const LoopInfo &loops = analyses.getResult<LoopAnalysis>(function);
    ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    SmallSetVector<Loop *, 8> item_loops;
    for (CallInst *marker : calls_of(*function.getParent(), builtin::cpu_item_loop)) {
      if (marker->getFunction() != &function) continue;
      // Unrolling can leave a marker in an outer loop, whose counter it then does not name.
      Loop *loop = loops.getLoopFor(marker->getParent());
      if (loop && loop->isInnermost() && recurrence_in(*loop, marker->getArgOperand(0), evolution))
        item_loops.insert(loop);
      marker->eraseFromParent();
    }
    // A private variable whose address is in memory could be behind any pointer.
    const bool escapes = any_of(function.getEntryBlock(), [](const Instruction &variable) {
      return isa<AllocaInst>(variable) && PointerMayBeCaptured(&variable, true);
    });
    if (escapes) item_loops.clear();
    for (Loop *loop : item_loops) mark_parallel(*loop, evolution);
    return PreservedAnalyses::none();
  }
};

} // namespace

void declare_item_loop_marker(Module &module) {
  if (Function *marker = module.getFunction(builtin::cpu_item_loop)) {
    marker->setOnlyAccessesInaccessibleMemory();
    marker->setWillReturn();
    marker->setDoesNotThrow();
    marker->setNoSync();
  }
}

void add_item_loop_pass(FunctionPassManager &passes) { passes.addPass(item_loop_pass()); }

} // namespace falx::codegen
