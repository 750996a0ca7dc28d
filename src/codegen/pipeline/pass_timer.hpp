// Adds up the time that each pass takes, over any number of kernels.
#pragma once

#include "codegen/pipeline/pass_runner.hpp"

#include <llvm/ADT/MapVector.h>

#include <chrono>

namespace falx::codegen {

class pass_timer final : public pass_observer {
public:
  // Gives the time since the last pass or lap to `name`.
  void lap(llvm::StringRef name);
  void print(llvm::raw_ostream &stream) const;

  void after_pass(llvm::StringRef name, llvm::StringRef, const llvm::Module &) override { lap(name); }
  void restart(llvm::StringRef) override { lap("check-vectorisation"); }

private:
  using clock = std::chrono::steady_clock;

  clock::time_point last_ = clock::now();
  llvm::MapVector<llvm::StringRef, clock::duration> totals_;
};

} // namespace falx::codegen
