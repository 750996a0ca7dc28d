// The form in which each lane keeps its share of a matrix in registers. As it stands it suits any device, and
// multiplies by shuffles. A target with matrix instructions overrides the distributions, and offers those.
#pragma once

#include "codegen/matrix/lowering.hpp"
#include "codegen/matrix/products.hpp"

namespace falx::codegen {

class fragment_form : public matrix_form {
public:
  // `fuses` is as in arithmetic_rules.
  fragment_form(unsigned lanes, bool fuses) : matrix_form(lanes), fuses_(fuses) {}

  bool is_in_registers() const final { return true; }
  unsigned slots(matrix_format format) const final { return distribution_of(format).slots(); }
  llvm::Value *elements(builder & /*code*/, llvm::Value *fragment) const final { return fragment; }
  llvm::Value *index(builder & /*code*/, llvm::Value *slot) const final { return slot; }
  std::pair<llvm::Value *, llvm::Value *> position(builder &code, matrix_format format,
                                                   llvm::Value *slot) const final;
  void load(builder &code, matrix_operand to, matrix_in_memory from) const override;
  void store(builder &code, matrix_operand from, matrix_in_memory to) const final;
  void multiply(builder &code, const matrix_product &product) const final;
  void rearrange(builder &code, matrix_operand to, matrix_operand from, unsigned bytes) const final;

protected:
  // Without extents.
  virtual matrix_distribution distribution_of_a(matrix_element element) const;
  virtual matrix_distribution distribution_of_b(matrix_element element) const {
    return distribution_of_a(element).transposed();
  }
  virtual matrix_distribution distribution_of_sums(matrix_element element) const;
  virtual std::optional<matrix_instruction> instruction_for(const matrix_product & /*product*/) const {
    return std::nullopt;
  }
  // For a product without an instruction. `b` is the transpose.
  virtual std::pair<column_reader, column_reader> share_factors(builder &code, const lane_matrix &a,
                                                                const lane_matrix &b) const;

  matrix_distribution distribution_of(matrix_format format) const;

private:
  matrix_distribution grid() const;
  lane_matrix read(builder &code, matrix_operand operand) const;

  bool fuses_;
};

// One load for each slot.
slot_values load_elements(llvm::IRBuilder<> &code, llvm::Value *lane, const matrix_distribution &places,
                          unsigned bytes, matrix_in_memory from);

} // namespace falx::codegen
