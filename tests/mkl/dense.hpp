// Plain matrices of complex doubles, in which the tests compute what they expect.
#pragma once

#include <gtest/gtest.h>

#include <complex>
#include <vector>

using number = std::complex<double>;

struct dense {
  dense(int64_t rows, int64_t columns) : rows(rows), columns(columns), elements(rows * columns) {}
  template <class Element> dense(int64_t rows, int64_t columns, Element element) : dense(rows, columns) {
    for (int64_t j = 0; j < columns; ++j)
      for (int64_t i = 0; i < rows; ++i) (*this)(i, j) = element(i, j);
  }
  static dense identity(int64_t size) {
    return {size, size, [](int64_t i, int64_t j) { return i == j; }};
  }

  number &operator()(int64_t i, int64_t j) { return elements.at(i + j * rows); }
  number operator()(int64_t i, int64_t j) const { return elements.at(i + j * rows); }

  int64_t rows, columns;
  std::vector<number> elements;
};

dense transposed(const dense &a);
dense conjugate(const dense &a);
dense adjoint(const dense &a);
dense corner(const dense &a, int64_t rows, int64_t columns);
dense operator*(const dense &a, const dense &b);
// A factor of zero gives zeros, also of NaNs.
dense operator*(number factor, const dense &a);
dense operator+(const dense &a, const dense &b);
// By Gaussian elimination.
dense inverse(dense a);

// Within `tolerance` times the largest of 1 and the expected magnitudes.
testing::AssertionResult is_close(const dense &found, const dense &expected, double tolerance);
