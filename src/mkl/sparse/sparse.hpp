// Sparse products and solves go to the GPU's library where that takes the matrix, and otherwise to Falx's
// kernels.
#pragma once

#include "mkl/sequence.hpp"

namespace falx::mkl {

// Indices of either width, counted from `base`.
struct index_array : memory {
  bool is_wide = true;
  int64_t base = 0;

  int64_t bytes_for(int64_t count) const { return count * (is_wide ? sizeof(int64) : sizeof(int32)); }
  int64_t operator[](int64_t place) const {
    return (is_wide ? as<int64>()[place] : as<int32>()[place]) - base;
  }
  void set(int64_t place, int64_t index) const {
    if (is_wide)
      as<int64>()[place] = index + base;
    else
      as<int32>()[place] = static_cast<int32>(index + base);
  }
};

struct sparse_matrix {
  index_array row_array; // CSR's offsets, or COO's rows
  index_array column_array;
  memory values;
  int64_t rows = 0, columns = 0;
  int64_t count = -1; // of entries; negative until it has been read from CSR's offsets
  element type{};
  bool is_coo = false;

  // A kernel has a work-item for each row of CSR, and for each entry of COO.
  size_t parts() const { return is_coo ? count : rows; }
  // `visit(row, column, place)`
  template <class Visit> void for_each_entry_of(int64_t part, Visit visit) const {
    const int64_t row = is_coo ? row_array[part] : part, end = is_coo ? part + 1 : row_array[part + 1];
    for (int64_t place = is_coo ? part : row_array[part]; place < end; ++place)
      visit(row, column_array[place], place);
  }
};

inline sparse_matrix bound(sycl::handler &group, sparse_matrix a) {
  a.row_array = bound(group, a.row_array);
  a.column_array = bound(group, a.column_array);
  a.values = bound(group, a.values);
  return a;
}

// out = alpha op(a) in + beta out, or the solution of op(a) out = alpha in.
struct sparse_call {
  transpose trans;
  scalar alpha, beta;
  matrix in, out;
  uplo triangle;
  diag unit;
};

void multiply_by_kernels(sequence &work, const sparse_matrix &a, const sparse_call &given);
// These two need the count of a matrix that is COO or is to be transposed.
void solve_by_kernels(sequence &work, const sparse_matrix &a, const sparse_call &given);
void sort_entries(sequence &work, const sparse_matrix &a);
// A transposed copy is sorted.
void copy_entries(sequence &work, transpose how, const sparse_matrix &from, const sparse_matrix &to);

// What the library has found out about the triangles of one matrix.
class analyses;
std::shared_ptr<analyses> make_analyses();

// For a library of the device, a matrix with entries whose count is known, and scalars that are values.
void multiply_on_gpu(sequence &work, const sparse_matrix &a, const sparse_call &given);
void solve_on_gpu(sequence &work, const sparse_matrix &a, const sparse_call &given,
                  std::shared_ptr<analyses> kept);

} // namespace falx::mkl
