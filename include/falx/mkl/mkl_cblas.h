/* The standard CBLAS, for the host. Falx passes each call on to OpenBLAS. */
#pragma once

#include "mkl_types.h"

/* NOLINTBEGIN(modernize-*,performance-enum-size,bugprone-macro-parentheses): this is also a C header. */
#include <stddef.h>

/* clang-format off */
/* X(result, name, (parameters)) for each routine. `p` is its letter, `T` its elements, `S` its scalars and `R` reals. */
#define FALX_CBLAS(X) \
  FALX_CBLAS_REAL(X, s, float) FALX_CBLAS_REAL(X, d, double) \
  FALX_CBLAS_COMPLEX(X, c, s, float) FALX_CBLAS_COMPLEX(X, z, d, double) \
  X(float, sdsdot, (MKL_INT, float, FALX_CBLAS_IN(float), FALX_CBLAS_IN(float))) \
  X(double, dsdot, (MKL_INT, FALX_CBLAS_IN(float), FALX_CBLAS_IN(float)))

#define FALX_CBLAS_REAL(X, p, T) \
  FALX_CBLAS_ALL(X, p, T, T) \
  FALX_CBLAS_SYMMETRIC(X, p##sy, p##sb, p##sp, T, T, T) \
  X(T, p##asum, (MKL_INT, FALX_CBLAS_IN(T))) \
  X(T, p##nrm2, (MKL_INT, FALX_CBLAS_IN(T))) \
  X(T, p##dot, (MKL_INT, FALX_CBLAS_IN(T), FALX_CBLAS_IN(T))) \
  X(void, p##rot, (MKL_INT, FALX_CBLAS_OUT(T), FALX_CBLAS_OUT(T), T, T)) \
  X(void, p##rotg, (T *, T *, T *, T *)) \
  X(void, p##rotm, (MKL_INT, FALX_CBLAS_OUT(T), FALX_CBLAS_OUT(T), const T *)) \
  X(void, p##rotmg, (T *, T *, T *, T, T *)) \
  FALX_CBLAS_OUTER(X, p##ger, T, T)

#define FALX_CBLAS_COMPLEX(X, p, r, R) \
  FALX_CBLAS_ALL(X, p, void, const void *) \
  FALX_CBLAS_SYMMETRIC(X, p##he, p##hb, p##hp, void, const void *, R) \
  FALX_CBLAS_LEVEL_3(X, p##he, void, const void *, R) \
  X(R, r##p##asum, (MKL_INT, FALX_CBLAS_IN(void))) \
  X(R, r##p##nrm2, (MKL_INT, FALX_CBLAS_IN(void))) \
  X(void, p##r##scal, (MKL_INT, R, FALX_CBLAS_OUT(void))) \
  X(void, p##dotu_sub, (MKL_INT, FALX_CBLAS_IN(void), FALX_CBLAS_IN(void), void *)) \
  X(void, p##dotc_sub, (MKL_INT, FALX_CBLAS_IN(void), FALX_CBLAS_IN(void), void *)) \
  FALX_CBLAS_OUTER(X, p##geru, void, const void *) FALX_CBLAS_OUTER(X, p##gerc, void, const void *)

#define FALX_CBLAS_ALL(X, p, T, S) \
  X(CBLAS_INDEX, i##p##amax, (MKL_INT, FALX_CBLAS_IN(T))) \
  X(void, p##axpy, (MKL_INT, S, FALX_CBLAS_IN(T), FALX_CBLAS_OUT(T))) \
  X(void, p##copy, (MKL_INT, FALX_CBLAS_IN(T), FALX_CBLAS_OUT(T))) \
  X(void, p##scal, (MKL_INT, S, FALX_CBLAS_OUT(T))) \
  X(void, p##swap, (MKL_INT, FALX_CBLAS_OUT(T), FALX_CBLAS_OUT(T))) \
  X(void, p##gemv, (CBLAS_LAYOUT, CBLAS_TRANSPOSE, MKL_INT, MKL_INT, FALX_CBLAS_PRODUCT(T, S, S))) \
  X(void, p##gbmv, (CBLAS_LAYOUT, CBLAS_TRANSPOSE, MKL_INT, MKL_INT, MKL_INT, MKL_INT, FALX_CBLAS_PRODUCT(T, S, S))) \
  X(void, p##gemm, (CBLAS_LAYOUT, CBLAS_TRANSPOSE, CBLAS_TRANSPOSE, MKL_INT, MKL_INT, MKL_INT, FALX_CBLAS_PRODUCT(T, S, S))) \
  FALX_CBLAS_TRIANGULAR(X, p, m, T, S) FALX_CBLAS_TRIANGULAR(X, p, s, T, S) \
  FALX_CBLAS_LEVEL_3(X, p##sy, T, S, S)

#define FALX_CBLAS_SYMMETRIC(X, full, banded, packed, T, S, R) \
  X(void, full##mv, (CBLAS_LAYOUT, CBLAS_UPLO, MKL_INT, FALX_CBLAS_PRODUCT(T, S, S))) \
  X(void, banded##mv, (CBLAS_LAYOUT, CBLAS_UPLO, MKL_INT, MKL_INT, FALX_CBLAS_PRODUCT(T, S, S))) \
  X(void, packed##mv, (CBLAS_LAYOUT, CBLAS_UPLO, MKL_INT, S, const T *, FALX_CBLAS_IN(T), S, FALX_CBLAS_OUT(T))) \
  X(void, full##r, (CBLAS_LAYOUT, CBLAS_UPLO, MKL_INT, R, FALX_CBLAS_IN(T), FALX_CBLAS_OUT(T))) \
  X(void, packed##r, (CBLAS_LAYOUT, CBLAS_UPLO, MKL_INT, R, FALX_CBLAS_IN(T), T *)) \
  X(void, full##r2, (CBLAS_LAYOUT, CBLAS_UPLO, MKL_INT, S, FALX_CBLAS_IN(T), FALX_CBLAS_IN(T), FALX_CBLAS_OUT(T))) \
  X(void, packed##r2, (CBLAS_LAYOUT, CBLAS_UPLO, MKL_INT, S, FALX_CBLAS_IN(T), FALX_CBLAS_IN(T), T *))

/* `verb` is m to multiply, or s to solve. */
#define FALX_CBLAS_TRIANGULAR(X, p, verb, T, S) \
  X(void, p##tr##verb##v, (CBLAS_LAYOUT, FALX_CBLAS_TRIANGLE, FALX_CBLAS_IN(T), FALX_CBLAS_OUT(T))) \
  X(void, p##tb##verb##v, (CBLAS_LAYOUT, FALX_CBLAS_TRIANGLE, MKL_INT, FALX_CBLAS_IN(T), FALX_CBLAS_OUT(T))) \
  X(void, p##tp##verb##v, (CBLAS_LAYOUT, FALX_CBLAS_TRIANGLE, const T *, FALX_CBLAS_OUT(T))) \
  X(void, p##tr##verb##m, (CBLAS_LAYOUT, CBLAS_SIDE, FALX_CBLAS_TRIANGLE, MKL_INT, S, FALX_CBLAS_IN(T), FALX_CBLAS_OUT(T)))

#define FALX_CBLAS_LEVEL_3(X, full, T, S, R) \
  X(void, full##mm, (CBLAS_LAYOUT, CBLAS_SIDE, CBLAS_UPLO, MKL_INT, MKL_INT, FALX_CBLAS_PRODUCT(T, S, S))) \
  X(void, full##rk, (CBLAS_LAYOUT, CBLAS_UPLO, CBLAS_TRANSPOSE, MKL_INT, MKL_INT, R, FALX_CBLAS_IN(T), R, FALX_CBLAS_OUT(T))) \
  X(void, full##r2k, (CBLAS_LAYOUT, CBLAS_UPLO, CBLAS_TRANSPOSE, MKL_INT, MKL_INT, FALX_CBLAS_PRODUCT(T, S, R)))

#define FALX_CBLAS_OUTER(X, name, T, S) \
  X(void, name, (CBLAS_LAYOUT, MKL_INT, MKL_INT, S, FALX_CBLAS_IN(T), FALX_CBLAS_IN(T), FALX_CBLAS_OUT(T)))

/* An array comes with its leading dimension or its increment. */
#define FALX_CBLAS_IN(T) const T *, MKL_INT
#define FALX_CBLAS_OUT(T) T *, MKL_INT
#define FALX_CBLAS_PRODUCT(T, Alpha, Beta) Alpha, FALX_CBLAS_IN(T), FALX_CBLAS_IN(T), Beta, FALX_CBLAS_OUT(T)
#define FALX_CBLAS_TRIANGLE CBLAS_UPLO, CBLAS_TRANSPOSE, CBLAS_DIAG, MKL_INT
/* clang-format on */

/* Another library's cblas.h has the same names, so the one that is included first serves. */
#ifndef CBLAS_H
#define CBLAS_H
#define CBLAS_INDEX size_t
typedef enum CBLAS_LAYOUT { CblasRowMajor = 101, CblasColMajor } CBLAS_LAYOUT;
typedef enum CBLAS_TRANSPOSE { CblasNoTrans = 111, CblasTrans, CblasConjTrans } CBLAS_TRANSPOSE;
typedef enum CBLAS_UPLO { CblasUpper = 121, CblasLower } CBLAS_UPLO;
typedef enum CBLAS_DIAG { CblasNonUnit = 131, CblasUnit } CBLAS_DIAG;
typedef enum CBLAS_SIDE { CblasLeft = 141, CblasRight } CBLAS_SIDE;
#define CBLAS_ORDER CBLAS_LAYOUT

#ifdef MKL_ILP64
#define FALX_CBLAS_SYMBOL(name) "cblas_" #name "_64"
#else
#define FALX_CBLAS_SYMBOL(name) "cblas_" #name
#endif
#define FALX_CBLAS_DECLARE(result, name, parameters)                                                         \
  result cblas_##name parameters __asm__(FALX_CBLAS_SYMBOL(name));
#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)
FALX_CBLAS(FALX_CBLAS_DECLARE)
#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
/* NOLINTEND(modernize-*,performance-enum-size,bugprone-macro-parentheses) */
