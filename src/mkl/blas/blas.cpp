#include "mkl/blas/blas.hpp"

#include "mkl/kernels/kernels.hpp"

#include <oneapi/mkl/detail/overloads.hpp>

namespace falx::mkl {
namespace {

// Gives the table's formulas their meaning.
class formulas : call {
public:
  formulas(sequence &work, const call &given) : call(given), work_(work) {}

  void run() {
#define FALX_CASE(name, level, types, forms, parameters, ...)                                                \
  case routine::name: return __VA_ARGS__;
    switch (which) { // NOLINTBEGIN(bugprone-branch-clone)
      FALX_MKL_BLAS(FALX_CASE)
    default: break;
    } // NOLINTEND(bugprone-branch-clone)
  }

private:
#define FALX_KERNEL(name)                                                                                    \
  void name(const auto &...operands) { mkl::name(work_, operands...); }
  FALX_KERNEL(copy)
  FALX_KERNEL(dot)
  FALX_KERNEL(dot_in_double)
  FALX_KERNEL(exchange)
  FALX_KERNEL(make_modified_rotation)
  FALX_KERNEL(make_rotation)
  FALX_KERNEL(norm)
  FALX_KERNEL(product)
  FALX_KERNEL(rotate)
  FALX_KERNEL(rotate_modified)
  FALX_KERNEL(solve)
  FALX_KERNEL(sum)
  FALX_KERNEL(sum_of_magnitudes)

  void find_extreme(const matrix &values, bool is_largest, const matrix &index) {
    mkl::find_extreme(work_, values, is_largest, option != 0, index);
  }
  void product(const scalar &of_product, side place, const matrix &special, const matrix &other,
               const scalar &of_old, const matrix &to) {
    const bool is_left = place == side::left;
    mkl::product(work_, of_product, is_left ? special : other, is_left ? other : special, of_old, to);
  }
  void multiply(const scalar &weight, side place, const matrix &triangle, const matrix &other) {
    product(weight, place, triangle, copy_of(work_, other), zero, other);
  }

  sequence &work_;
};

// As in the reference BLAS, which then leaves even beta unapplied.
bool has_nothing_to_do(const call &given) {
  bool any_output = false;
  for_each_array(given, [&](const matrix &each) { any_output |= each.is_written && !each.is_empty(); });
  return !any_output || (level_of(given.which) == level::level_2 && given.a.is_empty()) ||
         (given.which == routine::axpy && given.alpha.is(0));
}

// Libraries differ from the specification on NaNs in searches, and from each other on rotations and on a
// real factor of an infinite complex number.
bool is_for_libraries(const call &given) {
  using enum routine;
  const routine which = given.which;
  if (level_of(which) == level::search || which == rotg || which == rotmg || which == rotm || which == sdsdot)
    return false;
  if (which == scal && given.alpha.type != given.out) return false;
  return given.suits_libraries && given.n > 0 && (which == gemm || is_classic(given.in));
}

bool try_library(sequence &work, call given) {
  if (!make_column_major(given)) return false;
  return work.is_on_cpu() ? run_blas_on_cpu(work, given) : run_blas_on_gpu(work, given);
}

outcome answer(routine which, const char *batch_name, const request &given) {
  return guarded("blas", given.form == batching::single ? name_of(which) : batch_name, [&] {
    sequence work(given.where);
    for_each_group(work, which, given, [&](const call &group) { run_blas(work, group); });
    return work.finish();
  });
}

} // namespace

void run_blas(sequence &work, const call &given) {
  if (has_nothing_to_do(given) || (is_for_libraries(given) && try_library(work, given))) return;
  formulas(work, given).run();
}

std::string library_name_of(call &given) {
  std::string name(1, letter_of(given.out));
  if (given.in != given.out) {
    name += letter_of(given.in);
  } else if (given.which == routine::rot && given.beta.type != given.out) {
    name += letter_of(given.beta.type);
    given.beta.declared = given.beta.type;
  }
  return name + name_of(given.which);
}

#define FALX_ENTRY(name, ...)                                                                                \
  extern "C" outcome falx_mkl_##name(const request *given) {                                                 \
    return answer(routine::name, #name "_batch", *given);                                                    \
  }
FALX_MKL_BLAS(FALX_ENTRY)

} // namespace falx::mkl
