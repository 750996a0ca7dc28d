// Prints, as a kernel is compiled, the names of its passes or its IR after some of them.
#pragma once

#include "codegen/pipeline/pass_runner.hpp"

namespace falx::codegen {

inline constexpr llvm::StringRef all_passes = "all";

class pass_printer final : public pass_observer {
public:
  // `after` are names of passes, or `all_passes`. If there are none, it prints only names.
  pass_printer(const kernel_description &kernel, const pass_names &after, llvm::raw_ostream &stream);

  void after_pass(llvm::StringRef name, llvm::StringRef summary, const llvm::Module &module) override;
  void restart(llvm::StringRef reason) override;
  // Says which of the chosen passes the kernel did not get.
  void finish() const;

private:
  llvm::raw_ostream &stream_;
  std::string kernel_;
  pass_names chosen_, not_seen_;
};

} // namespace falx::codegen
