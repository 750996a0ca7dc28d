// What the canonical form has decided for a kernel. Notes may sway those decisions, so a kernel with notes is
// compared with the same kernel without them.
#pragma once

#include <llvm/IR/Module.h>

#include <set>

namespace falx::codegen {

struct kernel_meaning {
  // Each floating-point operation that is left, with its place in the source. One that was folded, rewritten
  // or fused shows as another, or as none.
  std::set<std::string> arithmetic;
  size_t waiting_loops = 0;

  bool keeps(const kernel_meaning &plain) const {
    return arithmetic == plain.arithmetic && waiting_loops >= plain.waiting_loops;
  }
};

// After resolve-fast-math, and while any notes are hidden.
kernel_meaning meaning_of(llvm::Module &module);

} // namespace falx::codegen
