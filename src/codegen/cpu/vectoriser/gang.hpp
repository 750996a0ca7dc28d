// What the vectoriser's passes share. A gang is the work-items that run together, one in each lane of a
// vector.
#pragma once

#include "codegen/cpu/waits.hpp"
#include "codegen/kernel_module.hpp"
#include "codegen/passes/lane_order.hpp"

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

// The calls that have a meaning for a whole gang.
namespace gang_builtin {
inline constexpr llvm::StringLiteral lane = "__falx_cpu_lane";
// True only if its first argument equals its second, a constant, in every lane. It may be false even so.
inline constexpr llvm::StringLiteral all_lanes = "__falx_cpu_all_lanes";
inline constexpr llvm::StringLiteral shuffle = "__falx_shuffle";
inline constexpr llvm::StringLiteral width = "__falx_cpu_gang_width";
inline constexpr llvm::StringLiteral combine = "__falx_combine_lanes";
inline constexpr llvm::StringLiteral ballot = "__falx_ballot";
inline constexpr llvm::StringLiteral sub_group_barrier = "__falx_sub_group_barrier";
inline constexpr llvm::StringLiteral group_barrier = "__falx_group_barrier";
inline constexpr llvm::StringLiteral lane_order = lane_order_builtin;
inline constexpr llvm::StringLiteral wait = wait_builtin;
} // namespace gang_builtin

// Metadata on an access to a private array whose lanes lie side by side.
inline constexpr llvm::StringLiteral interleaved_tag = "falx.interleaved";

inline bool calls(const llvm::Value &value, llvm::StringRef name) { return callee_name(value) == name; }

// Whether other gangs may run at this instruction.
inline bool is_stop(const llvm::Value &value) {
  return llvm::is_contained({gang_builtin::group_barrier, gang_builtin::lane_order, gang_builtin::wait},
                            callee_name(value));
}

inline void use_widest_vectors(llvm::Function &function) { function.addFnAttr("prefer-vector-width", "512"); }

// The number of the lane, as an i64 at the start of the function.
llvm::Value *lane_of(llvm::Function &item, unsigned lanes);

} // namespace falx::codegen
