// What the vectoriser's passes share. A gang is the work-items that run together, one in each lane of a
// vector.
#pragma once

#include "codegen/kernel_module.hpp"

#include <stdexcept>

namespace falx::codegen {

// What the passes know of the processor.
struct vector_unit {
  unsigned bits;
  bool has_mask_registers;
  bool has_masked_access; // for elements of 32 and 64 bits
  bool has_narrow_masked_access;
  bool has_gather;
  bool has_scatter;

  unsigned lanes() const { return bits / 32; }
};

// Sends the kernel down the scalar path. The text completes "it is not vectorised, as".
struct not_vectorised : std::runtime_error {
  using runtime_error::runtime_error;
};

// Metadata on an access to a private array whose lanes lie side by side.
inline constexpr llvm::StringLiteral interleaved_tag = "falx.interleaved";

inline void use_widest_vectors(llvm::Function &function) { function.addFnAttr("prefer-vector-width", "512"); }

// The number of the lane, as an i64 at the start of the function.
llvm::Value *lane_of(llvm::Function &item, unsigned lanes);

} // namespace falx::codegen
