// Falx's own kernels, from which the table of routines composes all of BLAS. Each serves any shape and a
// whole batch. A factor of zero means that its operand is not read.
#pragma once

#include "mkl/sequence.hpp"

namespace falx::mkl {

// Of the elements that `to` stores, bit for bit. It also converts between int32 and int64.
void copy(sequence &work, matrix from, matrix to);
// A dense copy with the same shape.
matrix copy_of(sequence &work, const matrix &from, sycl::usm::alloc kind = sycl::usm::alloc::device);
void exchange(sequence &work, const matrix &x, const matrix &y);
// c = alpha a + beta b. As in BLAS, `a` is read even if alpha is zero.
void sum(sequence &work, const scalar &alpha, matrix a, const scalar &beta, matrix b, matrix c);

// c = alpha a b + beta c
void product(sequence &work, const scalar &alpha, matrix a, matrix b, const scalar &beta, matrix c);
// b = alpha inverse(a) b, where `a` is triangular and stands on that side.
void solve(sequence &work, const scalar &alpha, side place, matrix a, matrix b);

void dot(sequence &work, const matrix &x, const matrix &y, const matrix &result);
void dot_in_double(sequence &work, const scalar &bias, const matrix &x, const matrix &y,
                   const matrix &result);
void sum_of_magnitudes(sequence &work, const matrix &x, const matrix &result);
void norm(sequence &work, const matrix &x, const matrix &result);
// The first NaN, or else the first of the largest or smallest magnitudes.
void find_extreme(sequence &work, const matrix &x, bool is_largest, int64_t base, const matrix &result);

void rotate(sequence &work, const matrix &x, const matrix &y, const scalar &cosine, const scalar &sine);
void rotate_modified(sequence &work, const matrix &x, const matrix &y, const matrix &param);
void make_rotation(sequence &work, const matrix &a, const matrix &b, const matrix &cosine,
                   const matrix &sine);
void make_modified_rotation(sequence &work, const matrix &d1, const matrix &d2, const matrix &x1,
                            const scalar &y1, const matrix &param);

// A work-item's id is the member of the batch, the column and the row.
inline sycl::range<3> elements_of(const matrix &a) { return sycl::range<3>(a.count, a.columns, a.rows); }

} // namespace falx::mkl
