#include "codegen/nvptx/unrolling.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace falx::codegen {

using namespace llvm;

namespace {

// A peeled iteration waits for its loads alone. The limits allow about what NVIDIA's compilers unroll.
constexpr std::pair<StringLiteral, StringLiteral> settings[] = {
    {"unroll-allow-peeling", "false"}, {"unroll-partial-threshold", "200"}, {"unroll-max-count", "16"}};

constexpr unsigned divergent_count = 2;
constexpr unsigned most_divergent_instructions = 25; // LLVM unrolls larger loops less anyway

bool is_loaded_from_global_memory(const SCEV *term) {
  const auto *unknown = dyn_cast<SCEVUnknown>(term);
  const auto *load = unknown ? dyn_cast<LoadInst>(unknown->getValue()) : nullptr;
  return load && load->getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_GLOBAL;
}

bool is_small_and_plain(const BasicBlock &body) {
  return body.size() <= most_divergent_instructions && none_of(body, [](const Instruction &instruction) {
           const auto *call = dyn_cast<CallBase>(&instruction);
           return call && call->isConvergent();
         });
}

void limit_unrolling(Loop &loop) {
  // Without a follow-up, LLVM forbids the assembler to go further.
  LLVMContext &context = loop.getHeader()->getContext();
  MDNode *follow_up = MDNode::get(context, MDString::get(context, "llvm.loop.unroll.followup_unrolled"));
  loop.setLoopID(makePostTransformationMetadata(context, loop.getLoopID(), {}, follow_up));
  addStringMetadataToLoop(&loop, "llvm.loop.unroll.count", divergent_count);
}

struct divergent_unroll_pass : PassInfoMixin<divergent_unroll_pass> {
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager &analyses) {
    ScalarEvolution &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
    for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
      if (loop->getNumBlocks() == 1 && hasUnrollTransformation(loop) == TM_Unspecified &&
          is_small_and_plain(*loop->getHeader()) && evolution.hasLoopInvariantBackedgeTakenCount(loop) &&
          SCEVExprContains(evolution.getBackedgeTakenCount(loop), is_loaded_from_global_memory))
        limit_unrolling(*loop);
    return PreservedAnalyses::all();
  }
};

} // namespace

void add_divergent_unroll_pass(FunctionPassManager &passes) { passes.addPass(divergent_unroll_pass()); }

gpu_unrolling::gpu_unrolling() {
  for (const auto &[name, value] : settings) cl::getRegisteredOptions()[name]->addOccurrence(0, name, value);
}

gpu_unrolling::~gpu_unrolling() {
  for (const auto &setting : settings) cl::getRegisteredOptions()[setting.first]->reset();
}

} // namespace falx::codegen
