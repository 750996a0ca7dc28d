// The handles of sparse matrices, and the checks of their operations.
#include "mkl/sparse/sparse.hpp"

#include "mkl/gpu_library.hpp"

#include <oneapi/mkl/spblas.hpp>

#include <utility>

struct oneapi::mkl::sparse::matrix_handle {
  falx::mkl::sparse_matrix data; // without a type until it is set
  std::array<sycl::detail::counted, 3> buffers;
  bool is_sorted = false;
  std::shared_ptr<falx::mkl::analyses> analyses; // once the program has promised to leave the data alone
  std::mutex counting;
};

namespace falx::mkl {
namespace {

using sparse::matrix_handle;

matrix_handle &existing(matrix_handle *handle) {
  if (!handle)
    throw routine_error(problem::uninitialized, "the matrix handle is null. Call init_matrix_handle.");
  return *handle;
}

matrix_handle &filled(matrix_handle *handle) {
  if (existing(handle).data.type == element::none)
    throw routine_error(problem::uninitialized,
                        "the matrix handle has no data. Call set_csr_data or set_coo_data.");
  return *handle;
}

int64_t checked_size(int64_t size, const char *name) {
  if (size < 0 || size > int64_t{1} << 48) refuse(name, " is ", size, ", and must be from 0 to 2^48");
  return size;
}

// The first call for a CSR matrix waits for its offsets.
sparse_matrix with_count(sequence &work, matrix_handle &handle) {
  const std::scoped_lock lock(handle.counting);
  sparse_matrix &a = handle.data;
  if (a.count >= 0) return a;
  index_array last = a.row_array;
  last.origin = last.bytes_for(a.rows);
  int64 word = 0;
  work.read(&word, last, last.bytes_for(1));
  static_cast<memory &>(last) = {reinterpret_cast<std::byte *>(&word)};
  a.count = checked_size(last[0], "the last row offset");
  return a;
}

// The libraries take only a COO matrix that is sorted, and do not conjugate a single row or column.
bool suits_library(sequence &work, matrix_handle &handle, const sparse_call &given) {
  const auto is_aligned = [&](const memory &each) {
    return reinterpret_cast<uintptr_t>(each.data) % size_of(handle.data.type) == 0;
  };
  if (given.in.is_conjugated && (given.in.rows == 1 || given.in.columns == 1)) return false;
  return library_for(work.backend(), domain::sparse) && !given.alpha.pointer && !given.beta.pointer &&
         (!handle.data.is_coo || handle.is_sorted) && is_aligned(handle.data.values) &&
         is_aligned(given.in) && is_aligned(given.out) && with_count(work, handle).count > 0;
}

matrix read_dense(const argument &given, const char *name, element type, const shape &sizes, layout order,
                  int64_t step, bool is_written) {
  if (given.type != type) refuse(name, " has another element type than the matrix");
  const bool is_row_major = order == layout::row_major;
  const int64_t length = is_row_major ? sizes.columns : sizes.rows,
                lines = sizes.rows + sizes.columns - length;
  if (step < length || static_cast<double>(step) * lines > 0x1p56)
    refuse("ld", name, " is ", step, ", and must be at least ", length, " and fit in memory");
  const int64_t elements = length == 0 || lines == 0 ? 0 : (lines - 1) * step + length;
  matrix dense{read_array(given, name, elements * size_of(type), is_written), sizes, type, step};
  dense.lay_out(is_row_major);
  return dense;
}

transpose for_type(transpose how, element type) {
  return how == transpose::C && !is_complex(type) ? transpose::T : how;
}

sparse_call read_call(const sequence &work, const sparse_matrix &a, const sparse_operation &given) {
  const transpose how = for_type(given.trans, a.type), of_input = for_type(given.trans_in, a.type);
  const shape turned = dimensions::general(how, a.rows, a.columns);
  const int64_t columns = checked_size(given.columns, "columns");
  const matrix in = read_dense(given.in, "x", a.type, dimensions::general(of_input, turned.columns, columns),
                               given.order, given.in_step, false);
  return {how,
          read_scalar(work, given.alpha, "alpha", a.type),
          read_scalar(work, given.beta, "beta", a.type),
          op(of_input, in),
          read_dense(given.out, "y", a.type, {turned.rows, columns}, given.order, given.out_step, true),
          given.triangle,
          given.unit};
}

template <class Body> outcome with_sequence(const char *function, const submission &where, Body body) {
  return guarded("sparse", function, [&] {
    sequence work(where);
    body(work);
    return work.finish();
  });
}

outcome multiply(const char *function, const submission &where, matrix_handle *handle,
                 const sparse_operation &given) {
  return with_sequence(function, where, [&](sequence &work) {
    const sparse_call call = read_call(work, filled(handle).data, given);
    if (call.out.is_empty()) return;
    (suits_library(work, *handle, call) ? multiply_on_gpu : multiply_by_kernels)(work, handle->data, call);
  });
}

// Its entries are about to change places.
void forget_analyses(matrix_handle &handle) {
  if (handle.analyses) handle.analyses = make_analyses();
}

} // namespace

extern "C" {

outcome falx_mkl_sparse_init(matrix_handle **handle) {
  return guarded("sparse", "init_matrix_handle", [&] {
    if (!handle) refuse("the address of the handle is null");
    *handle = new matrix_handle;
  });
}

outcome falx_mkl_sparse_release(submission where, matrix_handle **handle) {
  return with_sequence("release_matrix_handle", where, [&](sequence &work) {
    if (!handle) refuse("the address of the handle is null");
    if (*handle && (*handle)->analyses) make_current(work.queue().get_device());
    delete std::exchange(*handle, nullptr);
  });
}

outcome falx_mkl_sparse_set_data(submission where, matrix_handle *handle, const sparse_data *given) {
  return with_sequence(given->is_coo ? "set_coo_data" : "set_csr_data", where, [&](sequence &) {
    matrix_handle &target = existing(handle);
    const element index_type = given->row_array.type;
    if (!is_classic(given->values.type) || (index_type != element::int32 && index_type != element::int64))
      throw routine_error(problem::unimplemented,
                          "the values must be float, double or complex, and the indices "
                          "std::int32_t or std::int64_t");
    const bool is_counted = given->is_coo || given->count != -1;
    const int64_t count = is_counted ? checked_size(given->count, "nnz") : 0;
    const int64_t rows = checked_size(given->rows, "nrows");
    const auto indices = [&](const argument &array, const char *name, int64_t length) {
      return index_array{read_array(array, name, length * size_of(index_type), false),
                         index_type == element::int64, given->base};
    };
    target.data = {given->is_coo ? indices(given->row_array, "row_ind", count)
                                 : indices(given->row_array, "row_ptr", rows + 1),
                   indices(given->column_array, "col_ind", count),
                   read_array(given->values, "values", count * size_of(given->values.type), false),
                   rows,
                   checked_size(given->columns, "ncols"),
                   given->count,
                   given->values.type,
                   given->is_coo != 0};
    using sycl::detail::counted;
    target.buffers = {counted::copy_of(target.data.row_array.buffer),
                      counted::copy_of(target.data.column_array.buffer),
                      counted::copy_of(target.data.values.buffer)};
    target.is_sorted = false;
    target.analyses = nullptr;
  });
}

outcome falx_mkl_sparse_set_property(matrix_handle *handle, sparse::property value) {
  return guarded("sparse", "set_matrix_property",
                 [&] { existing(handle).is_sorted |= value == sparse::property::sorted; });
}

outcome falx_mkl_sparse_optimize(submission where, matrix_handle *handle, bool for_solving) {
  return with_sequence(for_solving ? "optimize_trsv" : "optimize_gemv", where, [&](sequence &work) {
    matrix_handle &target = filled(handle);
    if (library_for(work.backend(), domain::sparse)) with_count(work, target);
    if (for_solving) target.analyses = make_analyses();
  });
}

outcome falx_mkl_sparse_gemv(submission where, matrix_handle *handle, const sparse_operation *given) {
  return multiply("gemv", where, handle, *given);
}

outcome falx_mkl_sparse_gemm(submission where, matrix_handle *handle, const sparse_operation *given) {
  return multiply("gemm", where, handle, *given);
}

outcome falx_mkl_sparse_trsv(submission where, matrix_handle *handle, const sparse_operation *given) {
  return with_sequence("trsv", where, [&](sequence &work) {
    const sparse_matrix &a = filled(handle).data;
    if (a.rows != a.columns) refuse("the matrix is ", a.rows, " by ", a.columns, ", and must be square");
    const sparse_call call = read_call(work, a, *given);
    if (suits_library(work, *handle, call))
      solve_on_gpu(work, a, call, handle->analyses ? handle->analyses : make_analyses());
    else
      solve_by_kernels(work, call.trans == transpose::N ? a : with_count(work, *handle), call);
  });
}

outcome falx_mkl_sparse_omatcopy(submission where, transpose how, matrix_handle *from, matrix_handle *to) {
  return with_sequence("omatcopy", where, [&](sequence &work) {
    const sparse_matrix &source = filled(from).data;
    sparse_matrix &target = filled(to).data;
    const shape turned = dimensions::general(how, source.rows, source.columns);
    if (from == to) refuse("the two handles are the same");
    if (target.rows != turned.rows || target.columns != turned.columns)
      refuse("the output is ", target.rows, " by ", target.columns, ", and must be ", turned.rows, " by ",
             turned.columns);
    if (target.type != source.type) refuse("the two matrices have different element types");
    if (target.is_coo && target.count != with_count(work, *from).count)
      refuse("the output's nnz is ", target.count, ", and must be ", source.count);
    copy_entries(work, how, source, target);
    target.count = source.count;
    to->is_sorted = how != transpose::N || source.is_coo != target.is_coo || from->is_sorted;
    forget_analyses(*to);
  });
}

outcome falx_mkl_sparse_sort(submission where, matrix_handle *handle) {
  return with_sequence("sort_matrix", where, [&](sequence &work) {
    sort_entries(work, filled(handle).data);
    handle->is_sorted = true;
    forget_analyses(*handle);
  });
}
}

} // namespace falx::mkl
