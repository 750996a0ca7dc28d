#include "frontend/loop_hints.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace falx::frontend {
namespace {

using namespace llvm;

// A compiler process works on one file at a time, and its other parses inherit the changed option.
bool marks_are_left_out = false;

class loop_hints final : public clang::PluginASTAction {
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        StringRef) override {
    if (clang::CodeGenOptions &options = compiler.getCodeGenOpts();
        options.OptimizationLevel == 1 && !options.UnrollLoops)
      options.UnrollLoops = marks_are_left_out = true;
    return std::make_unique<clang::ASTConsumer>();
  }
  bool ParseArgs(const clang::CompilerInstance &, const std::vector<std::string> &) override { return true; }
  ActionType getActionType() override { return AddBeforeMainAction; }
};

const clang::FrontendPluginRegistry::Add<loop_hints> registration("falx-loops",
                                                                  "lets kernels' loops be unrolled");

} // namespace

void mark_host_loops(Module &host) {
  if (!std::exchange(marks_are_left_out, false)) return;
  for (Function &function : host) {
    if (function.isDeclaration()) continue;
    const DominatorTree dominators(function);
    const LoopInfo loops(dominators);
    for (Loop *loop : loops.getLoopsInPreorder())
      if (hasUnrollTransformation(loop) == TM_Unspecified) loop->setLoopAlreadyUnrolled();
  }
}

} // namespace falx::frontend
