#include "mkl/blas/blas.hpp"

namespace falx::mkl {

bool make_column_major(call &given) {
  if (!given.is_row_major || level_of(given.which) <= level::level_1) return true;
  given.upper_lower = given.upper_lower == uplo::upper ? uplo::lower : uplo::upper;
  given.left_right = given.left_right == side::left ? side::right : side::left;
  const auto toggle = [&](transpose turned) {
    const bool is_possible = given.trans == transpose::N || given.trans == turned;
    given.trans = given.trans == transpose::N ? turned : transpose::N;
    return is_possible;
  };
  using enum routine;
  switch (given.which) {
  case symv:
  case sbmv:
  case spmv:
  case syr:
  case syr2:
  case spr:
  case spr2: return true;
  case trmv:
  case trsv:
  case tbmv:
  case tbsv:
  case tpmv:
  case tpsv:
  case syrk:
  case syr2k: return toggle(transpose::T);
  case her2k: std::swap(given.a, given.b); [[fallthrough]];
  case herk: return toggle(transpose::C);
  case gemv:
  case gbmv:
    std::swap(given.m, given.n);
    std::swap(given.kl, given.ku);
    return toggle(transpose::T);
  case ger:
  case geru: std::swap(given.x, given.y); break;
  case gemm:
  case gemmt:
    std::swap(given.a, given.b);
    std::swap(given.transa, given.transb);
    if (given.which == gemmt) return true;
    break;
  case symm:
  case hemm:
  case trmm:
  case trsm:
  case dgmm:
  case omatcopy:
  case omatadd: break;
  default: return false;
  }
  std::swap(given.m, given.n);
  return true;
}

} // namespace falx::mkl
