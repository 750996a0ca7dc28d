// The kernels in an object, library or executable.
#pragma once

#include "codegen/compile.hpp"

namespace falx::codegen {

// The file's images, back to back.
std::string read_image_section(const std::string &path);

class stored_kernels {
public:
  explicit stored_kernels(const std::string &path);

  const std::vector<image> &images() const { return images_; }
  // For the generic form. `target` is native, an LLVM processor name, or sm_NN.
  codegen_request request_for(const image &home, const kernel_description &kernel,
                              const std::string &target) const;

private:
  const std::string bytes_;
  std::vector<image> images_;
};

// An object file that registers the code of all kernels for the targets. Empty if there is none.
std::string compile_ahead_of_time(const stored_kernels &kernels, llvm::ArrayRef<std::string> targets);

} // namespace falx::codegen
