// The layouts are those that AMD's matrix instruction calculator prints. An instruction takes k in any order
// that A and B share, so only their rows and the sums have to lie exactly as it says.
#include "codegen/amdgpu/matrix_cores.hpp"

#include "abi/amd_kernel.hpp"
#include "codegen/matrix/fragments.hpp"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicsAMDGPU.h>

namespace falx::codegen::amdgpu {

using namespace llvm;
using enum matrix_element;

namespace {

constexpr unsigned tile = 16;
// Each 16 neighbouring lanes have a row of A, or a column of B and of the sums, each.
constexpr matrix_axis one_in_each_lane{1, tile, 1};

enum class cdna : uint8_t { first, second, third };

class mfma_form final : public fragment_form {
public:
  explicit mfma_form(cdna generation) : fragment_form(64, true), generation_(generation) {}

private:
  // What each lane gives one instruction.
  unsigned run_of(matrix_element element) const {
    if (generation_ == cdna::third && bytes_of(element) == 1) return 8;
    return bytes_of(element) <= 2 ? 4 : 1;
  }

  matrix_distribution distribution_of_a(matrix_element element) const override {
    return {one_in_each_lane, {run_of(element), 4, tile}};
  }
  matrix_distribution distribution_of_sums(matrix_element element) const override {
    return {{element == fp64 ? 1U : 4U, 4, tile}, one_in_each_lane};
  }

  Intrinsic::ID intrinsic_for(matrix_element element) const {
    const bool is_first = generation_ == cdna::first;
    switch (element) {
    case fp16: return Intrinsic::amdgcn_mfma_f32_16x16x16f16;
    case bf16: return is_first ? Intrinsic::ID{} : Intrinsic::ID{Intrinsic::amdgcn_mfma_f32_16x16x16bf16_1k};
    case tf32:
    case fp32: return Intrinsic::amdgcn_mfma_f32_16x16x4f32;
    case fp64: return is_first ? Intrinsic::ID{} : Intrinsic::ID{Intrinsic::amdgcn_mfma_f64_16x16x4f64};
    case sint8:
      return generation_ == cdna::third ? Intrinsic::amdgcn_mfma_i32_16x16x32_i8
                                        : Intrinsic::amdgcn_mfma_i32_16x16x16i8;
    default: return Intrinsic::not_intrinsic;
    }
  }

  std::optional<matrix_instruction> instruction_for(const matrix_product &product) const override {
    const matrix_element element = product.a.format.element;
    const Intrinsic::ID id = intrinsic_for(element);
    if (!id || product.b.format.element != element) return std::nullopt;
    const auto emit = [id, element](builder &code, const slot_values &a, const slot_values &b,
                                    const slot_values &c) {
      const FunctionType *type = Intrinsic::getType(code.getContext(), id);
      const auto factor = [&](const slot_values &values) {
        return element == tf32 ? widen_element(code, values[0], tf32)
                               : regroup(code, values, type->getParamType(0))[0];
      };
      Value *no_broadcast = code.getInt32(0);
      Value *sums =
          code.CreateIntrinsic(id, {factor(a), factor(b), regroup(code, c, type->getReturnType())[0],
                                    no_broadcast, no_broadcast, no_broadcast});
      return regroup(code, sums, c[0]->getType());
    };
    const matrix_element sums = is_real(element) ? (element == fp64 ? fp64 : fp32) : sint32;
    return matrix_instruction{tile, tile, 4 * run_of(element), sums, emit};
  }

  cdna generation_;
};

class wmma_form final : public fragment_form {
public:
  explicit wmma_form(bool is_rdna3) : fragment_form(32, true), is_rdna3_(is_rdna3) {}

private:
  matrix_distribution distribution_of_a(matrix_element) const override {
    return {one_in_each_lane, {8, 2, tile}};
  }
  matrix_distribution distribution_of_sums(matrix_element) const override {
    return {{is_rdna3_ ? 1U : 8U, 2, tile}, one_in_each_lane};
  }

  // RDNA 3 wants a whole row in both halves of the wave. A fragment holds each element once.
  Value *factor(builder &code, const slot_values &values, Type *element) const {
    slot_values words = regroup(code, values, code.getInt32Ty());
    if (is_rdna3_) {
      Value *own = lane(code);
      Value *is_upper = code.CreateICmpUGE(own, code.getInt32(tile));
      const size_t count = words.size();
      for (const size_t index : seq(count)) {
        Value *other = shuffle_value(code, words[index], code.CreateXor(own, tile));
        words.push_back(code.CreateSelect(is_upper, words[index], other));
        words[index] = code.CreateSelect(is_upper, other, words[index]);
      }
    }
    return regroup(code, words,
                   FixedVectorType::get(element, words.size() * 32 / element->getScalarSizeInBits()))[0];
  }

  std::optional<matrix_instruction> instruction_for(const matrix_product &product) const override {
    const matrix_element left = product.a.format.element, right = product.b.format.element;
    const bool of_bytes = bytes_of(left) == 1 && bytes_of(right) == 1;
    if (!of_bytes && (left != right || (left != fp16 && left != bf16))) return std::nullopt;
    const auto emit = [=, this](builder &code, const slot_values &a, const slot_values &b,
                                const slot_values &c) {
      Type *element = left == fp16 ? code.getHalfTy() : code.getIntNTy(of_bytes ? 32 : 16);
      Type *type = FixedVectorType::get(of_bytes ? code.getInt32Ty() : code.getFloatTy(), c.size());
      Value *x = factor(code, a, element), *y = factor(code, b, element), *sums = regroup(code, c, type)[0];
      if (of_bytes)
        sums = code.CreateIntrinsic(type, Intrinsic::amdgcn_wmma_i32_16x16x16_iu8,
                                    {code.getInt1(!is_unsigned(left)), x, code.getInt1(!is_unsigned(right)),
                                     y, sums, code.getFalse()});
      else
        sums = code.CreateIntrinsic(type,
                                    left == fp16 ? Intrinsic::amdgcn_wmma_f32_16x16x16_f16
                                                 : Intrinsic::amdgcn_wmma_f32_16x16x16_bf16,
                                    {x, y, sums});
      return regroup(code, pin(code, sums), c[0]->getType());
    };
    return matrix_instruction{tile, tile, tile, of_bytes ? sint32 : fp32, emit};
  }

  // A product needs all lanes, but LLVM 22 would sink it into a branch that only some take, such as a
  // store's.
  static Value *pin(builder &code, Value *product) {
    Type *type = product->getType();
    CallInst *use =
        code.CreateCall(InlineAsm::get(FunctionType::get(type, type, false), "", "=v,0", true), product);
    use->setConvergent();
    use->setDoesNotThrow();
    use->setOnlyAccessesInaccessibleMemory();
    return use;
  }

  bool is_rdna3_;
};

std::unique_ptr<matrix_form> form_for(StringRef architecture, unsigned lanes) {
  const StringRef chip = architecture.split(':').first;
  if (lanes == wave_size_of(chip)) {
    if (chip == "gfx908") return std::make_unique<mfma_form>(cdna::first);
    if (chip == "gfx90a") return std::make_unique<mfma_form>(cdna::second);
    if (chip == "gfx942" || chip == "gfx950") return std::make_unique<mfma_form>(cdna::third);
    if (chip.starts_with("gfx11")) return std::make_unique<wmma_form>(true);
    if (chip.starts_with("gfx120")) return std::make_unique<wmma_form>(false);
  }
  return std::make_unique<fragment_form>(lanes, true);
}

} // namespace

void lower_to_matrix_cores(kernel_module &kernel, StringRef architecture, unsigned lanes) {
  lower_matrices(kernel, *form_for(architecture, lanes));
}

} // namespace falx::codegen::amdgpu
