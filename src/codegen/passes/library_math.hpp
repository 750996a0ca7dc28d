// Hands a kernel's math, be it intrinsics or calls of the C library, to a library with OpenCL's functions.
//
//   frem float %x, %y   ->   the library's fmod(%x, %y)
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

namespace falx::codegen {

struct math_call {
  llvm::StringRef name; // OpenCL's
  llvm::Type *result;
  llvm::SmallVector<llvm::Value *> arguments;
  llvm::Type *second_result = nullptr; // if the last argument is a private variable for one
  bool may_approximate = false;
};

struct math_library {
  virtual ~math_library() = default;
  // Whether the target's back end lowers the intrinsic well enough by itself.
  virtual bool keeps(const llvm::IntrinsicInst & /*call*/) const { return false; }
  virtual llvm::Value *call(llvm::IRBuilder<> &builder, const math_call &wanted) const = 0;
};

// For code without vectors, and after libraries::rare_math.
void call_math_library(llvm::Function &entry, const math_library &library);

} // namespace falx::codegen
