#include "codegen/passes/small_loops.hpp"

#include <llvm/IR/InstIterator.h>

namespace falx::codegen {

using namespace llvm;

namespace {

bool has_vectors(const Function &function) {
  return any_of(instructions(function), [](const Instruction &each) { return each.getType()->isVectorTy(); });
}

} // namespace

void unroll_small_loops(kernel_module &kernel) {
  // The scalariser unpacks the pairs of floats that the host's calling convention makes.
  const std::string unpack = any_of(kernel.module(), has_vectors) ? "scalarizer," : "";
  const std::string tidy = "instsimplify,simplifycfg<no-speculate-blocks>,";
  kernel.run("function(" + tidy + "loop(loop-unroll-full),sroa," + unpack + tidy + "adce,loop-simplify)");
}

} // namespace falx::codegen
