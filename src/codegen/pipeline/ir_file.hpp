// Reads a kernel from a .ll file, on which passes can then run alone.
#pragma once

#include "abi/codegen_request.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Support/MemoryBufferRef.h>

namespace falx::codegen {

// Throws unless the text is valid IR. It gets `data_layout` if it has none.
std::unique_ptr<llvm::Module> parse_ir(llvm::MemoryBufferRef text, llvm::LLVMContext &context,
                                       llvm::StringRef data_layout);

// The first function that the module defines and exports. Throws unless its first parameter is a pointer.
llvm::Function &kernel_in(llvm::Module &module);

struct ir_description {
  llvm::Triple triple;
  bool takes_only_a_functor = false;                                      // as the kernels of an image do
  codegen_request request;                                                // without a target
  std::shared_ptr<std::string> bitcode = std::make_shared<std::string>(); // which the request points to
};

// Describes the file as if it were an image with one kernel. Its functor has 8 words, which may be pointers.
ir_description describe_ir(llvm::MemoryBufferRef text, launch_kind kind,
                           llvm::ArrayRef<unsigned> constant_keys);

} // namespace falx::codegen
