// Every routine of BLAS and LAPACK, once. The declarations, the checks, the calls of vendors' libraries and
// the tests derive from these rows. A released row never changes, as it fixes the order of a request's
// arguments.
//
// A parameter is (type, name), or (type, name, shape) for an array, or (type, name, step, shape) for one with
// a leading dimension or an increment. The types are those of `signature`, and the shapes those of the
// library's `dimensions`.
#pragma once

// clang-format off

// The element types of a routine's overloads: those of its inputs, its outputs and its scalars.
#define FALX_MKL_FLOAT(X, ...) X(float32, float32, float32, __VA_ARGS__)
#define FALX_MKL_REAL(X, ...) FALX_MKL_FLOAT(X, __VA_ARGS__) X(float64, float64, float64, __VA_ARGS__)
#define FALX_MKL_COMPLEX(X, ...) \
  X(complex32, complex32, complex32, __VA_ARGS__) X(complex64, complex64, complex64, __VA_ARGS__)
#define FALX_MKL_ALL(X, ...) FALX_MKL_REAL(X, __VA_ARGS__) FALX_MKL_COMPLEX(X, __VA_ARGS__)
#define FALX_MKL_SHORT(X, ...) X(float16, float16, float16, __VA_ARGS__) X(brain16, brain16, float32, __VA_ARGS__)
#define FALX_MKL_ALL_AND_SHORT(X, ...) FALX_MKL_ALL(X, __VA_ARGS__) FALX_MKL_SHORT(X, __VA_ARGS__)
#define FALX_MKL_DOTS(X, ...) \
  FALX_MKL_REAL(X, __VA_ARGS__) FALX_MKL_SHORT(X, __VA_ARGS__) X(float32, float64, float64, __VA_ARGS__)
#define FALX_MKL_NORMS(X, ...) FALX_MKL_REAL(X, __VA_ARGS__) FALX_MKL_SHORT(X, __VA_ARGS__) \
  X(complex32, float32, float32, __VA_ARGS__) X(complex64, float64, float64, __VA_ARGS__)
#define FALX_MKL_MIXED(X, ...) FALX_MKL_ALL_AND_SHORT(X, __VA_ARGS__) \
  X(float16, float32, float32, __VA_ARGS__) X(brain16, float32, float32, __VA_ARGS__) \
  X(int8, int32, float32, __VA_ARGS__) X(int8, float32, float32, __VA_ARGS__)

// X(name, level, types, forms, (parameters), what it computes). Those of level 3 also take a compute_mode,
// and searches an index_base. A routine in `batches` also has a strided and a grouped NAME_batch.
#define FALX_MKL_BLAS(X) \
  X(asum, level_1, NORMS, alone, ((size, n), (in, x, incx, vector(n)), (out, result, vector(1))), \
    sum_of_magnitudes(x, result)) \
  X(nrm2, level_1, NORMS, alone, ((size, n), (in, x, incx, vector(n)), (out, result, vector(1))), \
    norm(x, result)) \
  X(iamax, search, ALL, alone, ((size, n), (in, x, incx, vector(n)), (indices, result, vector(1))), \
    find_extreme(x, true, result)) \
  X(iamin, search, ALL, alone, ((size, n), (in, x, incx, vector(n)), (indices, result, vector(1))), \
    find_extreme(x, false, result)) \
  X(dot, level_1, DOTS, alone, ((size, n), FALX_MKL_TWO_VECTORS, (out, result, vector(1))), dot(x, y, result)) \
  X(dotu, level_1, COMPLEX, alone, ((size, n), FALX_MKL_TWO_VECTORS, (out, result, vector(1))), dot(x, y, result)) \
  X(dotc, level_1, COMPLEX, alone, ((size, n), FALX_MKL_TWO_VECTORS, (out, result, vector(1))), \
    dot(conjugate(x), y, result)) \
  X(sdsdot, level_1, FLOAT, alone, ((size, n), (scalar, alpha), FALX_MKL_TWO_VECTORS, (out, result, vector(1))), \
    dot_in_double(alpha, x, y, result)) \
  X(axpy, level_1, ALL_AND_SHORT, batches, \
    ((size, n), (scalar, alpha), (in, x, incx, vector(n)), (out, y, incy, vector(n))), sum(alpha, x, one, y, y)) \
  X(axpby, level_1, ALL, alone, \
    ((size, n), (scalar, alpha), (in, x, incx, vector(n)), (scalar, beta), (out, y, incy, vector(n))), \
    sum(alpha, x, beta, y, y)) \
  X(scal, level_1, ALL_AND_SHORT, alone, ((size, n), (scalar, alpha), (out, x, incx, vector(n))), \
    sum(alpha, x, zero, x, x)) \
  X(copy, level_1, ALL, batches, ((size, n), (in, x, incx, vector(n)), (out, y, incy, vector(n))), copy(x, y)) \
  X(swap, level_1, ALL, alone, ((size, n), FALX_MKL_TWO_RESULTS), exchange(x, y)) \
  X(rot, level_1, ALL_AND_SHORT, alone, ((size, n), FALX_MKL_TWO_RESULTS, (real, alpha), (scalar, beta)), \
    rotate(x, y, alpha, beta)) \
  X(rotm, level_1, REAL, alone, ((size, n), FALX_MKL_TWO_RESULTS, (in, param, vector(5))), \
    rotate_modified(x, y, param)) \
  X(rotg, level_1, ALL, alone, \
    ((out, a, vector(1)), (out, b, vector(1)), (real_out, c, vector(1)), (out, s, vector(1))), \
    make_rotation(a, b, c, s)) \
  X(rotmg, level_1, REAL, alone, \
    ((out, a, vector(1)), (out, b, vector(1)), (out, x, vector(1)), (scalar, alpha), (out, param, vector(5))), \
    make_modified_rotation(a, b, x, alpha, param)) \
  \
  X(gemv, level_2, ALL, batches, \
    ((transpose, trans), (size, m), (size, n), (scalar, alpha), (in, a, lda, general(m, n)), \
     FALX_MKL_X_AND_Y(pick(trans, n, m), pick(trans, m, n))), product(alpha, op(trans, a), x, beta, y)) \
  X(gbmv, level_2, ALL, alone, \
    ((transpose, trans), (size, m), (size, n), (size, kl), (size, ku), (scalar, alpha), (in, a, lda, band(m, n, kl, ku)), \
     FALX_MKL_X_AND_Y(pick(trans, n, m), pick(trans, m, n))), product(alpha, op(trans, a), x, beta, y)) \
  FALX_MKL_SYMMETRIC(X, symv, ALL, (), (in, a, lda, symmetric(n))) \
  FALX_MKL_SYMMETRIC(X, hemv, COMPLEX, (), (in, a, lda, hermitian(n))) \
  FALX_MKL_SYMMETRIC(X, sbmv, REAL, (, (size, k)), (in, a, lda, banded(symmetric(n), k))) \
  FALX_MKL_SYMMETRIC(X, hbmv, COMPLEX, (, (size, k)), (in, a, lda, banded(hermitian(n), k))) \
  FALX_MKL_SYMMETRIC(X, spmv, REAL, (), (in, a, packed(symmetric(n)))) \
  FALX_MKL_SYMMETRIC(X, hpmv, COMPLEX, (), (in, a, packed(hermitian(n)))) \
  FALX_MKL_TRIANGULAR(X, trmv, trsv, (in, a, lda, triangular(n))) \
  FALX_MKL_TRIANGULAR(X, tbmv, tbsv, (size, k), (in, a, lda, banded(triangular(n), k))) \
  FALX_MKL_TRIANGULAR(X, tpmv, tpsv, (in, a, packed(triangular(n)))) \
  FALX_MKL_OUTER(X, ger, REAL, transposed) \
  FALX_MKL_OUTER(X, geru, COMPLEX, transposed) \
  FALX_MKL_OUTER(X, gerc, COMPLEX, adjoint) \
  FALX_MKL_UPDATES(X, syr, syr2, ALL, scalar, transposed, (out, a, lda, symmetric(n))) \
  FALX_MKL_UPDATES(X, her, her2, COMPLEX, real, adjoint, (out, a, lda, hermitian(n))) \
  FALX_MKL_UPDATES(X, spr, spr2, REAL, scalar, transposed, (out, a, packed(symmetric(n)))) \
  FALX_MKL_UPDATES(X, hpr, hpr2, COMPLEX, real, adjoint, (out, a, packed(hermitian(n)))) \
  \
  X(gemm, level_3, MIXED, batches, \
    ((transpose, transa), (transpose, transb), (size, m), (size, n), (size, k), (scalar, alpha), \
     (in, a, lda, general(transa, m, k)), (in, b, ldb, general(transb, k, n)), (scalar, beta), (out, c, ldc, general(m, n))), \
    product(alpha, op(transa, a), op(transb, b), beta, c)) \
  X(gemmt, level_3, ALL, alone, \
    ((uplo, upper_lower), (transpose, transa), (transpose, transb), (size, n), (size, k), (scalar, alpha), \
     (in, a, lda, general(transa, n, k)), (in, b, ldb, general(transb, k, n)), (scalar, beta), (out, c, ldc, symmetric(n))), \
    product(alpha, op(transa, a), op(transb, b), beta, c)) \
  FALX_MKL_SYMMETRIC_PRODUCT(X, symm, ALL, symmetric) \
  FALX_MKL_SYMMETRIC_PRODUCT(X, hemm, COMPLEX, hermitian) \
  FALX_MKL_RANK_K(X, syrk, syr2k, ALL, batches, scalar, transposed, symmetric) \
  FALX_MKL_RANK_K(X, herk, her2k, COMPLEX, alone, real, adjoint, hermitian) \
  FALX_MKL_TRIANGULAR_PRODUCT(X, trmm, alone, multiply) \
  FALX_MKL_TRIANGULAR_PRODUCT(X, trsm, batches, solve) \
  \
  X(dgmm, level_2, ALL, batches, \
    ((side, left_right), (size, m), (size, n), (in, a, lda, general(m, n)), (in, x, incx, vector(order())), \
     (out, c, ldc, general(m, n))), product(one, left_right, as_diagonal(x), a, zero, c)) \
  X(omatcopy, level_2, ALL, batches, \
    ((transpose, trans), (size, m), (size, n), (scalar, alpha), (in, a, lda, general(m, n)), \
     (out, b, ldb, general(trans, m, n))), sum(alpha, op(trans, a), zero, b, b)) \
  X(omatadd, level_2, ALL, batches, \
    ((transpose, transa), (transpose, transb), (size, m), (size, n), (scalar, alpha), (in, a, lda, general(transa, m, n)), \
     (scalar, beta), (in, b, ldb, general(transb, m, n)), (out, c, ldc, general(m, n))), \
    sum(alpha, op(transa, a), beta, op(transb, b), c))

#define FALX_MKL_TWO_VECTORS (in, x, incx, vector(n)), (in, y, incy, vector(n))
#define FALX_MKL_TWO_RESULTS (out, x, incx, vector(n)), (out, y, incy, vector(n))
#define FALX_MKL_X_AND_Y(of_x, of_y) (in, x, incx, vector(of_x)), (scalar, beta), (out, y, incy, vector(of_y))
#define FALX_MKL_SYMMETRIC(X, name, types, width, matrix) \
  X(name, level_2, types, alone, \
    ((uplo, upper_lower), (size, n) FALX_UNWRAP width, (scalar, alpha), matrix, FALX_MKL_X_AND_Y(n, n)), \
    product(alpha, a, x, beta, y))
#define FALX_MKL_TRIANGULAR(X, product_name, solution_name, ...) \
  X(product_name, level_2, ALL, alone, \
    ((uplo, upper_lower), (transpose, trans), (diag, unit_diag), (size, n), __VA_ARGS__, (out, x, incx, vector(n))), \
    multiply(one, side::left, op(trans, a), x)) \
  X(solution_name, level_2, ALL, alone, \
    ((uplo, upper_lower), (transpose, trans), (diag, unit_diag), (size, n), __VA_ARGS__, (out, x, incx, vector(n))), \
    solve(one, side::left, op(trans, a), x))
#define FALX_MKL_OUTER(X, name, types, flip) \
  X(name, level_2, types, alone, \
    ((size, m), (size, n), (scalar, alpha), (in, x, incx, vector(m)), (in, y, incy, vector(n)), (out, a, lda, general(m, n))), \
    product(alpha, x, flip(y), one, a))
#define FALX_MKL_UPDATES(X, rank_1, rank_2, types, factor, flip, matrix) \
  X(rank_1, level_2, types, alone, ((uplo, upper_lower), (size, n), (factor, alpha), (in, x, incx, vector(n)), matrix), \
    product(alpha, x, flip(x), one, a)) \
  X(rank_2, level_2, types, alone, ((uplo, upper_lower), (size, n), (scalar, alpha), FALX_MKL_TWO_VECTORS, matrix), \
    product(alpha, x, flip(y), one, a), product(flip(alpha), y, flip(x), one, a))
#define FALX_MKL_SYMMETRIC_PRODUCT(X, name, types, shape) \
  X(name, level_3, types, alone, \
    ((side, left_right), (uplo, upper_lower), (size, m), (size, n), (scalar, alpha), (in, a, lda, shape(order())), \
     (in, b, ldb, general(m, n)), (scalar, beta), (out, c, ldc, general(m, n))), product(alpha, left_right, a, b, beta, c))
#define FALX_MKL_RANK_K(X, rank_k, rank_2k, types, forms, factor, flip, shape) \
  X(rank_k, level_3, types, forms, \
    ((uplo, upper_lower), (transpose, trans), (size, n), (size, k), (factor, alpha), (in, a, lda, general(trans, n, k)), \
     (factor, beta), (out, c, ldc, shape(n))), product(alpha, op(trans, a), flip(op(trans, a)), beta, c)) \
  X(rank_2k, level_3, types, alone, \
    ((uplo, upper_lower), (transpose, trans), (size, n), (size, k), (scalar, alpha), (in, a, lda, general(trans, n, k)), \
     (in, b, ldb, general(trans, n, k)), (factor, beta), (out, c, ldc, shape(n))), \
    product(alpha, op(trans, a), flip(op(trans, b)), beta, c), product(flip(alpha), op(trans, b), flip(op(trans, a)), one, c))
#define FALX_MKL_TRIANGULAR_PRODUCT(X, name, forms, operation) \
  X(name, level_3, ALL, forms, \
    ((side, left_right), (uplo, upper_lower), (transpose, transa), (diag, unit_diag), (size, m), (size, n), \
     (scalar, alpha), (in, a, lda, triangular(order())), (out, b, ldb, general(m, n))), \
    operation(alpha, left_right, op(transa, a), b))

// A routine takes a scratchpad and its size after these. Its matrices are column-major.
#define FALX_MKL_LAPACK(X) \
  X(getrf, lapack, ALL, batches, \
    ((size, m), (size, n), (out, a, lda, general(m, n)), (indices, ipiv, vector(least()))), ) \
  X(getrs, lapack, ALL, batches, \
    ((transpose, trans), (size, n), (size, nrhs), (in, a, lda, general(n, n)), (indices_in, ipiv, vector(n)), \
     (out, b, ldb, general(n, nrhs))), ) \
  X(getri, lapack, ALL, batches, ((size, n), (out, a, lda, general(n, n)), (indices_in, ipiv, vector(n))), ) \
  X(potrf, lapack, ALL, batches, ((uplo, upper_lower), (size, n), (out, a, lda, triangular(n))), ) \
  X(potrs, lapack, ALL, batches, \
    ((uplo, upper_lower), (size, n), (size, nrhs), (in, a, lda, triangular(n)), (out, b, ldb, general(n, nrhs))), ) \
  X(geqrf, lapack, ALL, batches, ((size, m), (size, n), (out, a, lda, general(m, n)), (out, tau, vector(least()))), ) \
  X(gels, lapack, ALL, batches, \
    ((transpose, trans), (size, m), (size, n), (size, nrhs), (out, a, lda, general(m, n)), \
     (out, b, ldb, general(m + n - least(), nrhs))), ) \
  FALX_MKL_EIGENVALUES(X, syevd, REAL) \
  FALX_MKL_EIGENVALUES(X, heevd, COMPLEX) \
  X(gesvd, lapack, ALL, alone, \
    ((jobsvd, jobu), (jobsvd, jobvt), (size, m), (size, n), (out, a, lda, general(m, n)), (real_out, s, vector(least())), \
     (out, u, ldu, singular_vectors(jobu, m, transpose::N)), (out, vt, ldvt, singular_vectors(jobvt, n, transpose::T))), )

#define FALX_MKL_EIGENVALUES(X, name, types) \
  X(name, lapack, types, alone, \
    ((job, jobz), (uplo, upper_lower), (size, n), (out, a, lda, general(n, n)), (real_out, w, vector(n))), )

// FALX_MKL_EACH(P, (parameters)) gives P_VALUE, P_ARRAY or P_STEPPED for each. There are at most ten.
#define FALX_MKL_EACH(P, parameters) FALX_MKL_PADDED(P, FALX_UNWRAP parameters)
#define FALX_MKL_PADDED(P, ...) FALX_MKL_TEN(P, __VA_ARGS__, (), (), (), (), (), (), (), (), (), ())
#define FALX_MKL_TEN(P, a, b, c, d, e, f, g, h, i, j, ...) \
  FALX_MKL_ONE(P, FALX_UNWRAP a) FALX_MKL_ONE(P, FALX_UNWRAP b) FALX_MKL_ONE(P, FALX_UNWRAP c) \
  FALX_MKL_ONE(P, FALX_UNWRAP d) FALX_MKL_ONE(P, FALX_UNWRAP e) FALX_MKL_ONE(P, FALX_UNWRAP f) \
  FALX_MKL_ONE(P, FALX_UNWRAP g) FALX_MKL_ONE(P, FALX_UNWRAP h) FALX_MKL_ONE(P, FALX_UNWRAP i) \
  FALX_MKL_ONE(P, FALX_UNWRAP j)
#define FALX_MKL_ONE(P, ...) FALX_MKL_FIFTH(__VA_ARGS__, P##_STEPPED, P##_ARRAY, P##_VALUE, FALX_MKL_NOTHING, )(__VA_ARGS__)
#define FALX_MKL_FIFTH(a, b, c, d, fifth, ...) fifth
#define FALX_MKL_NOTHING(...)

// clang-format on
