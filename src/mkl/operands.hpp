// The arrays and scalars of a call, as the host and kernels see them.
#pragma once

#include "mkl/elements.hpp"
#include "mkl/shapes.hpp"

namespace falx::mkl {

// USM, or a buffer, whose address `sequence::bound` fills in for one command.
struct memory {
  std::byte *data = nullptr;
  raw_handle buffer{};
  int64_t origin = 0; // bytes to skip
  bool is_written = false;

  template <class T> T *as() const { return reinterpret_cast<T *>(data); }
};

// A batch of matrices of one shape. A vector is a column.
struct matrix : memory, shape {
  element type{};
  int64_t step = 1; // the leading dimension or increment, as libraries take it
  int64_t offset = 0, row_step = 1, column_step = 0;
  bool is_row_major = false, is_conjugated = false;
  bool is_table = false; // `data` has a pointer for each member
  int64_t count = 1, stride = 0;

  // Sets the steps from `step` and the shape.
  void lay_out(bool by_rows) {
    const bool is_band = stored == storage::band;
    if (stored == storage::vector) {
      row_step = step;
      offset = step < 0 && rows > 0 ? (1 - rows) * step : 0;
      return;
    }
    (by_rows ? column_step : row_step) = 1;
    (by_rows ? row_step : column_step) = step - is_band;
    if (is_band) offset = by_rows ? below : above;
    is_row_major = by_rows;
  }

  bool is_empty() const { return rows == 0 || columns == 0 || count == 0; }
  // Whether neighbouring work-items should take neighbouring columns.
  bool prefers_rows() const {
    if (rows == 1 || columns == 1) return columns > 1;
    return std::abs(column_step) < std::abs(row_step);
  }

  template <class T> T *member(int64_t index) const {
    return is_table ? as<T *>()[index] : as<T>() + index * stride;
  }
  bool holds(int64_t i, int64_t j) const { return i - j <= below && j - i <= above; }
  // How far from the main diagonal elements can be other than zero.
  int64_t reach_below() const { return mirror == symmetry::none ? below : std::max(below, above); }
  int64_t reach_above() const { return mirror == symmetry::none ? above : std::max(below, above); }

  int64_t index(int64_t i, int64_t j) const {
    if (stored != storage::packed) return offset + i * row_step + j * column_step;
    if (is_row_major) std::swap(i, j);
    return i + ((is_row_major ? above : below) == 0 ? j * (j + 1) : j * (2 * rows - j - 1)) / 2;
  }

  template <class T> wide<T> get(const T *first, int64_t i, int64_t j) const {
    bool conjugates = is_conjugated;
    if (mirror != symmetry::none && !holds(i, j)) {
      std::swap(i, j);
      conjugates ^= mirror == symmetry::hermitian;
    }
    if (!holds(i, j)) return 0;
    if (i == j && has_unit_diagonal) return 1;
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): these bytes are numbers
    const auto value = static_cast<wide<T>>(first[index(i, j)]);
    if (i == j && mirror == symmetry::hermitian) return without_imaginary_part(value);
    return conjugates ? conjugated(value) : value;
  }

  template <class T> void put(T *first, int64_t i, int64_t j, wide<T> value) const {
    first[index(i, j)] = i == j && mirror == symmetry::hermitian ? without_imaginary_part(value) : value;
  }
};

inline matrix transposed(matrix a) {
  std::swap(a.rows, a.columns);
  std::swap(a.below, a.above);
  std::swap(a.row_step, a.column_step);
  a.is_row_major = !a.is_row_major;
  return a;
}
inline matrix conjugate(matrix a) {
  a.is_conjugated = !a.is_conjugated;
  return a;
}
inline matrix adjoint(const matrix &a) { return conjugate(transposed(a)); }
inline matrix op(transpose how, const matrix &a) {
  if (how == transpose::N) return a;
  return how == transpose::T ? transposed(a) : adjoint(a);
}
inline matrix as_diagonal(matrix x) {
  x.columns = x.rows;
  x.below = x.above = 0;
  return x;
}
inline matrix corner(matrix a, int64_t rows, int64_t columns) {
  a.rows = rows;
  a.columns = columns;
  return a;
}

// A scalar in a kernel.
template <class T> struct factor {
  T value;
  const void *pointer;
  element type;
  bool is_conjugated;

  // `Stored` is the type of the routine's arrays.
  template <class Stored = T> T get() const {
    if (!pointer) return value;
    if (type != element_of<Stored> || std::is_integral_v<Stored>)
      return *static_cast<const real_t<T> *>(pointer);
    const auto loaded = static_cast<T>(*static_cast<const Stored *>(pointer));
    return is_conjugated ? conjugated(loaded) : loaded;
  }
};

struct scalar {
  complex64 value;
  const void *pointer = nullptr; // to USM, which is read when the command runs
  element type{};                // as it was given
  element declared{};            // by the routine
  bool is_conjugated = false;

  static complex64 load(const void *bytes, element type) {
    complex64 loaded;
    with_classic_type<float16>(type, [&]<class T>(T stored) {
      std::memcpy(static_cast<void *>(&stored), bytes, sizeof stored);
      loaded = static_cast<wide<T>>(stored);
    });
    return loaded;
  }

  // For work that runs on the host.
  scalar resolved() const { return pointer ? scalar{load(pointer, type), nullptr, type, declared} : *this; }
  bool is(double number) const { return !pointer && value == number; }

  template <class T> T as() const {
    if constexpr (is_complex_type<T>)
      return T(value);
    else
      return static_cast<T>(value.real());
  }
  template <class T> factor<T> for_kernel() const { return {as<T>(), pointer, type, is_conjugated}; }
};

inline constexpr scalar zero{0.0}, one{1.0};

inline scalar transposed(const scalar &number) { return number; }
inline scalar adjoint(scalar number) {
  number.value = std::conj(number.value);
  number.is_conjugated = !number.is_conjugated;
  return number;
}

} // namespace falx::mkl
