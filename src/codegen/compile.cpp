#include "codegen/compile.hpp"

#include "codegen/cpu/cpu_target.hpp"
#include "codegen/nvptx/nvptx_target.hpp"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>

namespace falx::codegen {

void initialise() {
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmPrinter();
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();

  const char *const options[] = {
      "falx-codegen",
      "-inline-threshold=1000",
      // libdevice is precise inside, as under nvcc.
      "-nvvm-reflect-add=__CUDA_PREC_SQRT=1",
      "-nvvm-reflect-add=__CUDA_PREC_DIV=1",
  };
  llvm::cl::ParseCommandLineOptions(std::size(options), options);
}

std::string compile(const codegen_request &request, output_form form) {
  switch (request.target.family) {
  case target_family::cpu: return compile_for_cpu(request, form);
  case target_family::nvptx: return compile_for_nvptx(request, form);
  }
  throw compile_error("the request names an unknown target");
}

} // namespace falx::codegen
