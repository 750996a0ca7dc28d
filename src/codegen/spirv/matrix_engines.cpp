// The layouts are those of cl_intel_subgroup_matrix_multiply_accumulate. Its functions are called by their
// names in OpenCL C, as older drivers know no instruction of SPIR-V for them.
#include "codegen/spirv/matrix_engines.hpp"

#include "codegen/matrix/fragments.hpp"
#include "codegen/passes/rewriting.hpp"

#include <llvm/ADT/SmallVectorExtras.h>

namespace falx::codegen::spirv {

using namespace llvm;
using enum matrix_element;

namespace {

constexpr unsigned tile_rows = 8, bytes_along_k = 32;
constexpr matrix_axis all_in_each_lane{1, 1, 1};

// Null for a type that the instruction does not take.
const char *spelling_of(matrix_element element) {
  switch (element) {
  case fp16: return "f16";
  case bf16: return "bf16";
  case sint8: return "i8";
  case uint8: return "u8";
  default: return nullptr;
  }
}

// `types` has a letter for the elements of each vector. One that repeats is named by its first place.
std::string mangle(const std::string &name, const std::string &types) {
  std::string mangled = "_Z" + std::to_string(name.size()) + name, seen;
  for (const char type : types) {
    const size_t earlier = seen.find(type);
    mangled += earlier == std::string::npos ? std::string("Dv8_") + type : earlier == 0 ? "S_" : "S0_";
    if (earlier == std::string::npos) seen += type;
  }
  return mangled;
}

Value *vector_of(IRBuilder<> &code, const slot_values &values, Type *element) {
  Value *all = Constant::getNullValue(FixedVectorType::get(element, tile_rows));
  for (const auto &[index, part] : enumerate(regroup(code, values, element)))
    all = code.CreateInsertElement(all, part, index);
  return all;
}

class dpas_form final : public fragment_form {
public:
  explicit dpas_form(unsigned lanes) : fragment_form(lanes, true) {}

private:
  // The lanes share each row.
  matrix_distribution distribution_of_a(matrix_element element) const override {
    if (!spelling_of(element)) return fragment_form::distribution_of_a(element);
    return {all_in_each_lane, {bytes_along_k / bytes_of(element) / lanes, lanes, 1}};
  }
  matrix_distribution distribution_of_b(matrix_element element) const override {
    if (!spelling_of(element)) return fragment_form::distribution_of_b(element);
    return {all_in_each_lane, {1, lanes, 1}, true};
  }
  matrix_distribution distribution_of_sums(matrix_element) const override {
    return {all_in_each_lane, {1, lanes, 1}};
  }

  std::optional<matrix_instruction> instruction_for(const matrix_product &product) const override {
    const matrix_element left = product.a.format.element, right = product.b.format.element;
    if (!spelling_of(left) || !spelling_of(right) || (is_real(left) && left != right)) return std::nullopt;
    const unsigned depth = bytes_along_k / bytes_of(left);
    const std::string name =
        mangle(std::string("intel_sub_group_") + spelling_of(left) + '_' + spelling_of(right) +
                   "_matrix_mad_k" + std::to_string(depth),
               {(lanes == 8 ? "ij" : "st")[left == uint8], "ij"[right == uint8], is_real(left) ? 'f' : 'i'});
    const auto emit = [=, this](builder &code, const slot_values &a, const slot_values &b,
                                const slot_values &c) {
      Value *sums = vector_of(code, c, is_real(left) ? code.getFloatTy() : code.getInt32Ty());
      CallInst *call = call_named(code, name, sums->getType(),
                                  {vector_of(code, a, code.getIntNTy(8 * bytes_along_k / lanes)),
                                   vector_of(code, b, code.getInt32Ty()), sums});
      call->setConvergent();
      call->setOnlyAccessesInaccessibleMemory();
      return map_to_vector(seq(uint64_t{tile_rows}), [&](uint64_t row) {
        return code.CreateBitCast(code.CreateExtractElement(call, row), code.getInt32Ty());
      });
    };
    return matrix_instruction{tile_rows, lanes, depth, is_real(left) ? fp32 : sint32, emit};
  }
};

} // namespace

bool lower_to_matrix_engines(kernel_module &kernel, unsigned lanes) {
  return lower_matrices(kernel, dpas_form(lanes));
}

bool serves_matrix_engines(const Instruction &instruction) {
  const StringRef callee = callee_name(instruction);
  return (callee.contains("intel_sub_group_") && callee.contains("_matrix_mad_k")) ||
         (isa<InsertElementInst, ExtractElementInst>(instruction) &&
          cast<FixedVectorType>(instruction.getOperand(0)->getType())->getNumElements() == tile_rows);
}

} // namespace falx::codegen::spirv
