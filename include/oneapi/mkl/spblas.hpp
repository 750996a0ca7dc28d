// Sparse matrices in CSR and COO format, behind a handle that refers to the program's arrays.
#pragma once

#include <oneapi/mkl/detail/calls.hpp>

namespace oneapi::mkl {

namespace sparse {
struct matrix_handle;
using matrix_handle_t = matrix_handle *;
enum class property : std::uint32_t { symmetric, sorted };
} // namespace sparse

namespace detail {

struct sparse_data {
  std::size_t size;
  std::int64_t rows, columns;
  std::int64_t count; // of stored elements; negative if only the row offsets tell
  argument row_array, column_array, values;
  std::uint32_t is_coo, base;
};

// A vector is a dense matrix of one column.
struct sparse_operation {
  std::size_t size;
  argument alpha, beta, in, out;
  std::int64_t columns, in_step, out_step;
  layout order;
  transpose trans, trans_in;
  uplo triangle;
  diag unit;
  std::uint8_t unused[3];
};

#pragma GCC visibility push(default)
extern "C" {
outcome falx_mkl_sparse_init(sparse::matrix_handle_t *handle);
outcome falx_mkl_sparse_release(submission where, sparse::matrix_handle_t *handle);
outcome falx_mkl_sparse_set_data(submission where, sparse::matrix_handle_t handle, const sparse_data *given);
outcome falx_mkl_sparse_set_property(sparse::matrix_handle_t handle, sparse::property value);
outcome falx_mkl_sparse_optimize(submission where, sparse::matrix_handle_t handle, bool for_solving);
outcome falx_mkl_sparse_gemv(submission where, sparse::matrix_handle_t handle, const sparse_operation *given);
outcome falx_mkl_sparse_gemm(submission where, sparse::matrix_handle_t handle, const sparse_operation *given);
outcome falx_mkl_sparse_trsv(submission where, sparse::matrix_handle_t handle, const sparse_operation *given);
outcome falx_mkl_sparse_omatcopy(submission where, transpose how, sparse::matrix_handle_t from,
                                 sparse::matrix_handle_t to);
outcome falx_mkl_sparse_sort(submission where, sparse::matrix_handle_t handle);
}
#pragma GCC visibility pop

// Of a pointer or a buffer.
template <class Array> struct array_traits {
  using type = typename Array::value_type;
};
template <class T> struct array_traits<T *> {
  using type = T;
};
template <class Array> using factor_for = value_or_pointer<typename array_traits<std::decay_t<Array>>::type>;

} // namespace detail

// The arrays of these functions are all USM pointers, or all buffers.
namespace sparse {

inline void init_matrix_handle(matrix_handle_t *handle) {
  detail::object_in(detail::falx_mkl_sparse_init(handle));
}

inline sycl::event release_matrix_handle(sycl::queue &queue, matrix_handle_t *handle,
                                         const detail::events &dependencies = {}) {
  return detail::event_in(detail::falx_mkl_sparse_release(detail::submit_to(queue, dependencies), handle));
}

inline void set_matrix_property(matrix_handle_t handle, property value) {
  detail::object_in(detail::falx_mkl_sparse_set_property(handle, value));
}

#define FALX_MKL_SETTER(name, is_coo)                                                                        \
  template <class Indices, class Values>                                                                     \
  sycl::event name(sycl::queue &queue, matrix_handle_t handle, std::int64_t nrows, std::int64_t ncols,       \
                   std::int64_t nnz, index_base index, Indices rows, Indices col_ind, Values values,         \
                   const detail::events &dependencies = {}) {                                                \
    using detail::pack;                                                                                      \
    const detail::sparse_data data{sizeof data,  nrows,      ncols,                                          \
                                   nnz,          pack(rows), pack(col_ind),                                  \
                                   pack(values), is_coo,     index == index_base::one};                      \
    return detail::event_in(                                                                                 \
        detail::falx_mkl_sparse_set_data(detail::submit_to(queue, dependencies), handle, &data));            \
  }
FALX_MKL_SETTER(set_csr_data, false)
FALX_MKL_SETTER(set_coo_data, true)
#undef FALX_MKL_SETTER

template <class Indices, class Values>
sycl::event set_csr_data(sycl::queue &queue, matrix_handle_t handle, std::int64_t nrows, std::int64_t ncols,
                         index_base index, Indices row_ptr, Indices col_ind, Values values,
                         const detail::events &dependencies = {}) {
  return set_csr_data(queue, handle, nrows, ncols, -1, index, row_ptr, col_ind, values, dependencies);
}

inline sycl::event optimize_gemv(sycl::queue &queue, transpose, matrix_handle_t handle,
                                 const detail::events &dependencies = {}) {
  return detail::event_in(
      detail::falx_mkl_sparse_optimize(detail::submit_to(queue, dependencies), handle, false));
}
inline sycl::event optimize_gemm(sycl::queue &queue, transpose opA, matrix_handle_t handle,
                                 const detail::events &dependencies = {}) {
  return optimize_gemv(queue, opA, handle, dependencies);
}
inline sycl::event optimize_gemm(sycl::queue &queue, layout, transpose opA, transpose, matrix_handle_t handle,
                                 std::int64_t /*columns*/, const detail::events &dependencies = {}) {
  return optimize_gemv(queue, opA, handle, dependencies);
}
// The matrix must stay as it is from here on, until its data is set again.
inline sycl::event optimize_trsv(sycl::queue &queue, uplo, transpose, diag, matrix_handle_t handle,
                                 const detail::events &dependencies = {}) {
  return detail::event_in(
      detail::falx_mkl_sparse_optimize(detail::submit_to(queue, dependencies), handle, true));
}

template <class In, class Out>
sycl::event gemv(sycl::queue &queue, transpose opA, detail::factor_for<Out> alpha, matrix_handle_t A, In x,
                 detail::factor_for<Out> beta, Out y, const detail::events &dependencies = {}) {
  const detail::sparse_operation call{
      sizeof call,       alpha, beta,         detail::pack(x), detail::pack(y), 1, 1, 1,
      layout::row_major, opA,   transpose::N, uplo::U,         diag::N,         {}};
  return detail::event_in(detail::falx_mkl_sparse_gemv(detail::submit_to(queue, dependencies), A, &call));
}

template <class In, class Out>
sycl::event gemm(sycl::queue &queue, layout order, transpose opA, transpose opX,
                 detail::factor_for<Out> alpha, matrix_handle_t A, In X, std::int64_t columns,
                 std::int64_t ldx, detail::factor_for<Out> beta, Out Y, std::int64_t ldy,
                 const detail::events &dependencies = {}) {
  const detail::sparse_operation call{
      sizeof call, alpha, beta, detail::pack(X), detail::pack(Y), columns, ldx, ldy,
      order,       opA,   opX,  uplo::U,         diag::N,         {}};
  return detail::event_in(detail::falx_mkl_sparse_gemm(detail::submit_to(queue, dependencies), A, &call));
}

template <class In, class Out>
sycl::event trsv(sycl::queue &queue, uplo triangle, transpose opA, diag unit, detail::factor_for<Out> alpha,
                 matrix_handle_t A, In x, Out y, const detail::events &dependencies = {}) {
  const detail::sparse_operation call{sizeof call,
                                      alpha,
                                      detail::factor_for<Out>(0),
                                      detail::pack(x),
                                      detail::pack(y),
                                      1,
                                      1,
                                      1,
                                      layout::row_major,
                                      opA,
                                      transpose::N,
                                      triangle,
                                      unit,
                                      {}};
  return detail::event_in(detail::falx_mkl_sparse_trsv(detail::submit_to(queue, dependencies), A, &call));
}
template <class In, class Out>
sycl::event trsv(sycl::queue &queue, uplo triangle, transpose opA, diag unit, matrix_handle_t A, In x, Out y,
                 const detail::events &dependencies = {}) {
  return trsv(queue, triangle, opA, unit, 1, A, x, y, dependencies);
}

inline sycl::event omatcopy(sycl::queue &queue, transpose trans, matrix_handle_t from, matrix_handle_t to,
                            const detail::events &dependencies = {}) {
  return detail::event_in(
      detail::falx_mkl_sparse_omatcopy(detail::submit_to(queue, dependencies), trans, from, to));
}

inline sycl::event sort_matrix(sycl::queue &queue, matrix_handle_t handle,
                               const detail::events &dependencies = {}) {
  return detail::event_in(detail::falx_mkl_sparse_sort(detail::submit_to(queue, dependencies), handle));
}

} // namespace sparse
} // namespace oneapi::mkl
