// How each value of a work-item differs between the lanes of a gang.
#pragma once

#include "codegen/cpu/vectoriser/schedule.hpp"

#include <llvm/IR/Operator.h>

namespace falx::codegen {

// Lane i holds `base + i * stride`, in the wrapping arithmetic of the value's type.
struct shape {
  enum certainty : uint8_t {
    exact,
    likely, // worth a test at run time, where the value is an address
    irregular
  };

  certainty fit = irregular;
  int64_t stride = 0;
  unsigned zeros = 0; // low bits of the base, if the fit is exact

  bool is_exact() const { return fit == exact; }
  bool is_uniform() const { return fit == exact && stride == 0; }
  bool operator==(const shape &) const = default;
};

// Shapes decide which branches diverge, and those decide where lanes merge, so this holds the schedule too.
class gang_analysis {
public:
  // The function's loops are closed: what they compute leaves them through phis.
  gang_analysis(llvm::Function &item, unsigned lanes);

  unsigned lanes() const { return lanes_; }
  const schedule &order() const { return order_; }
  shape operator[](const llvm::Value *value) const;
  bool diverges(const llvm::BasicBlock *block) const { return divergent_.contains(block); }
  // At most one lane runs such a block, as under `if (id == 0)`. All its values count as uniform.
  bool is_single_lane(const llvm::BasicBlock *block) const { return single_lane_.contains(block); }

  // If the lanes differ only in low bits that are zero in the base, the number of those bits.
  std::optional<unsigned> lane_bits(const llvm::Value *value) const;
  // Whether the operation gives the same result on operands that were extended first.
  static bool commutes_with_extension(const llvm::Value *value, bool is_signed);

  void print(llvm::raw_ostream &stream) const;

private:
  bool refine();
  bool selects_one_lane(const llvm::Value *condition, bool outcome) const;
  shape shape_of_phi(const llvm::PHINode &phi) const;

  llvm::Function &item_;
  unsigned lanes_;
  schedule order_;
  llvm::DenseMap<const llvm::Value *, shape> shapes_;
  block_set divergent_;
  block_set single_lane_;
};

// The shape that follows from those of the operands.
shape shape_of_operation(const llvm::Instruction &operation, const gang_analysis &shapes);

inline bool extends_sign(const llvm::Instruction &extension) {
  return llvm::isa<llvm::SExtInst>(extension) || extension.hasNonNeg();
}

} // namespace falx::codegen
