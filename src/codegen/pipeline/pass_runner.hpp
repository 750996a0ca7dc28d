// Runs passes by their names, and lets each be watched and verified.
#pragma once

#include "codegen/pipeline/target.hpp"

namespace falx::codegen {

class pass_observer {
public:
  virtual ~pass_observer() = default;
  virtual void after_pass(llvm::StringRef name, llvm::StringRef summary, const llvm::Module &module) = 0;
  // The vectoriser has refused the kernel, and the pipeline starts again for the scalar path.
  virtual void restart(llvm::StringRef reason) = 0;
};

class pass_runner {
public:
  explicit pass_runner(target &device);

  // All that the target can run, which is more than any one kernel gets.
  llvm::ArrayRef<pass> passes() const { return passes_; }
  // The name of the pass that a person means. Throws with the list if there is none.
  llvm::StringRef spelling_of(llvm::StringRef typed) const;

  // With `verifies`, it throws if a pass leaves invalid IR.
  void run(llvm::ArrayRef<llvm::StringRef> names, bool verifies, pass_observer *observer) const;

private:
  const pass *find(llvm::StringRef name) const;

  target &device_;
  std::vector<pass> passes_;
};

} // namespace falx::codegen
