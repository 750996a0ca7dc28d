#include "dense.hpp"

dense transposed(const dense &a) {
  return {a.columns, a.rows, [&](int64_t i, int64_t j) { return a(j, i); }};
}

dense conjugate(const dense &a) {
  return {a.rows, a.columns, [&](int64_t i, int64_t j) { return std::conj(a(i, j)); }};
}

dense adjoint(const dense &a) { return conjugate(transposed(a)); }

dense corner(const dense &a, int64_t rows, int64_t columns) { return {rows, columns, a}; }

dense operator*(const dense &a, const dense &b) {
  EXPECT_EQ(a.columns, b.rows);
  return {a.rows, b.columns, [&](int64_t i, int64_t j) {
            number total;
            for (int64_t l = 0; l < a.columns; ++l) total += a(i, l) * b(l, j);
            return total;
          }};
}

dense operator*(number factor, const dense &a) {
  return {a.rows, a.columns, [&](int64_t i, int64_t j) { return factor == 0.0 ? 0 : factor * a(i, j); }};
}

dense operator+(const dense &a, const dense &b) {
  return {a.rows, a.columns, [&](int64_t i, int64_t j) { return a(i, j) + b(i, j); }};
}

dense inverse(dense a) {
  dense result = dense::identity(a.rows);
  for (int64_t step = 0; step < a.rows; ++step) {
    int64_t best = step;
    for (int64_t i = step; i < a.rows; ++i)
      if (std::abs(a(i, step)) > std::abs(a(best, step))) best = i;
    const number pivot = a(best, step);
    for (dense *each : {&a, &result})
      for (int64_t j = 0; j < a.rows; ++j) {
        std::swap((*each)(best, j), (*each)(step, j));
        (*each)(step, j) /= pivot;
      }
    for (int64_t i = 0; i < a.rows; ++i) {
      const number factor = i == step ? 0 : a(i, step);
      for (dense *each : {&a, &result})
        for (int64_t j = 0; j < a.rows; ++j) (*each)(i, j) -= factor * (*each)(step, j);
    }
  }
  return result;
}

testing::AssertionResult is_close(const dense &found, const dense &expected, double tolerance) {
  if (found.rows != expected.rows || found.columns != expected.columns)
    return testing::AssertionFailure() << "the sizes differ";
  double scale = 1;
  for (const number each : expected.elements) scale = std::max(scale, std::abs(each));
  for (int64_t j = 0; j < found.columns; ++j)
    for (int64_t i = 0; i < found.rows; ++i)
      if (!(std::abs(found(i, j) - expected(i, j)) <= tolerance * scale))
        return testing::AssertionFailure()
               << "element (" << i << ", " << j << ") is " << found(i, j) << ", not " << expected(i, j);
  return testing::AssertionSuccess();
}
