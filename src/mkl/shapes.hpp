// The words in which the table of routines says what each array holds.
#pragma once

#include <oneapi/mkl/types.hpp>

namespace falx::mkl {

using namespace oneapi::mkl;

enum class storage : uint8_t { full, band, packed, vector };
enum class symmetry : uint8_t { none, symmetric, hermitian };

inline constexpr int64_t unlimited = INT64_MAX / 4;

struct shape {
  int64_t rows = 0, columns = 0;
  int64_t below = unlimited, above = unlimited; // the diagonals that are stored, besides the main one
  storage stored = storage::full;
  symmetry mirror = symmetry::none; // how those give the others, which are otherwise zero
  bool has_unit_diagonal = false;
};

// The parameters of a call that are neither arrays nor scalars.
struct dimensions {
  int64_t m = 0, n = 0, k = 0, kl = 0, ku = 0, nrhs = 0;
  transpose trans{}, transa{}, transb{};
  uplo upper_lower{};
  diag unit_diag{};
  side left_right{};
  job jobz{};
  jobsvd jobu{}, jobvt{};

  static int64_t pick(transpose op, int64_t plain, int64_t turned) {
    return op == transpose::N ? plain : turned;
  }
  int64_t order() const { return left_right == side::left ? m : n; }
  int64_t least() const { return std::min(m, n); }

  static shape vector(int64_t length) { return {.rows = length, .columns = 1, .stored = storage::vector}; }
  static shape general(int64_t rows, int64_t columns) { return {rows, columns}; }
  // Which has these sizes after `op`.
  static shape general(transpose op, int64_t rows, int64_t columns) {
    return {pick(op, rows, columns), pick(op, columns, rows)};
  }
  static shape band(int64_t rows, int64_t columns, int64_t below, int64_t above) {
    return {rows, columns, below, above, storage::band};
  }

  shape triangular(int64_t size) const { return triangle(size, symmetry::none); }
  shape symmetric(int64_t size) const { return triangle(size, symmetry::symmetric); }
  shape hermitian(int64_t size) const { return triangle(size, symmetry::hermitian); }
  static shape banded(shape half, int64_t width) {
    (half.below ? half.below : half.above) = width;
    half.stored = storage::band;
    return half;
  }
  static shape packed(shape half) {
    half.stored = storage::packed;
    return half;
  }

  shape singular_vectors(jobsvd wanted, int64_t length, transpose op) const {
    if (wanted != jobsvd::vectors && wanted != jobsvd::somevec) return {};
    return general(op, length, wanted == jobsvd::vectors ? length : least());
  }

private:
  shape triangle(int64_t size, symmetry mirror) const {
    const bool is_upper = upper_lower == uplo::upper;
    return {size,          size,   is_upper ? 0 : unlimited, is_upper ? unlimited : 0,
            storage::full, mirror, unit_diag == diag::unit};
  }
};

} // namespace falx::mkl
