// Sparse matrices of each format, against their dense forms.
#include "arrays.hpp"

#include <oneapi/mkl/spblas.hpp>

MKL_SUITE(sparse);

namespace {

namespace spblas = mkl::sparse;
using mkl::transpose;

// How the arrays reach the library.
template <class T, class Index, bool HasBuffers> struct access {
  sycl::queue &queue;

  template <class U> auto of(test_array &array) const {
    array.type = mkl::detail::element_of<U>;
    if constexpr (HasBuffers)
      return array.buffer<U>();
    else
      return array.usm<U>(queue);
  }
  auto values(test_array &array) const { return of<T>(array); }
  auto indices(test_array &array) const { return of<Index>(array); }
};

struct stored_matrix {
  int64_t rows, columns, count = 0;
  bool is_coo;
  int base;
  test_array row_array, column_array, values;
  spblas::matrix_handle_t handle = nullptr;

  // In a random order, as far as the format allows.
  stored_matrix(dice &random, const dense &a, bool is_coo)
      : rows(a.rows), columns(a.columns), is_coo(is_coo), base(random.below(2)) {
    std::vector<std::pair<int64_t, int64_t>> entries;
    if (!is_coo) row_array.values.emplace_back(base);
    for (int64_t i = 0; i < rows; ++i) {
      const int64_t first = is_coo ? 0 : count;
      for (int64_t j = 0; j < columns; ++j)
        if (a(i, j) != 0.0) entries.insert(entries.begin() + first + random.below(++count - first), {i, j});
      if (!is_coo) row_array.values.emplace_back(count + base);
    }
    for (const auto &[i, j] : entries) {
      if (is_coo) row_array.values.emplace_back(i + base);
      column_array.values.emplace_back(j + base);
      values.values.push_back(a(i, j));
    }
  }

  template <class Access> void open(const Access &with) {
    const auto index = static_cast<mkl::index_base>(base);
    spblas::init_matrix_handle(&handle);
    if (is_coo)
      spblas::set_coo_data(with.queue, handle, rows, columns, count, index, with.indices(row_array),
                           with.indices(column_array), with.values(values));
    else
      spblas::set_csr_data(with.queue, handle, rows, columns, index, with.indices(row_array),
                           with.indices(column_array), with.values(values));
  }

  // Also checks the order.
  dense close(sycl::queue &queue, bool is_sorted) {
    queue.wait_and_throw();
    spblas::release_matrix_handle(queue, &handle).wait();
    EXPECT_EQ(handle, nullptr);
    for (test_array *each : {&row_array, &column_array, &values}) each->values = each->download(queue);
    const auto index = [&](const test_array &array, int64_t place) {
      return static_cast<int64_t>(array.values.at(place).real()) - base;
    };
    dense found(rows, columns);
    std::vector<std::pair<int64_t, int64_t>> entries;
    for (int64_t place = 0, row = 0; place < count; ++place) {
      while (!is_coo && index(row_array, row + 1) <= place) ++row;
      const auto [i, j] =
          entries.emplace_back(is_coo ? index(row_array, place) : row, index(column_array, place));
      found(i, j) += values.values[place];
    }
    if (is_sorted) EXPECT_TRUE(std::is_sorted(entries.begin(), entries.end()));
    return found;
  }
};

// With a gap after each line.
test_array laid_out(const dense &a, mkl::layout order, int64_t &step) {
  const dense by_columns = order == mkl::layout::col_major ? a : transposed(a);
  step = by_columns.rows + 1;
  test_array array;
  array.values = dense(step, by_columns.columns, [&](int64_t i, int64_t j) {
                   return i + 1 < step ? by_columns(i, j) : gap;
                 }).elements;
  return array;
}

template <class T, class Index, bool HasBuffers> void try_matrix(sycl::queue &queue, dice &random) {
  constexpr element type = mkl::detail::element_of<T>;
  const access<T, Index, HasBuffers> with{queue};
  const auto draw = [&](int64_t rows, int64_t columns) {
    return dense(rows, columns, [&](int64_t, int64_t) { return random.value_for(type); });
  };
  const int64_t rows = random.one_of({1, 9, 40, 300}), columns = rows < 300 && random.below(2) ? rows : 23;
  const dense a(rows, columns, [&](int64_t i, int64_t j) {
    return i == j ? 3.0 + random.value_for(type) : random.below(4) ? 0 : random.value_for(type) / 4.0;
  });
  stored_matrix stored(random, a, random.below(2));
  stored.open(with);
  const bool sorts = random.below(2);
  if (sorts) spblas::sort_matrix(queue, stored.handle).wait();
  const auto how = static_cast<transpose>(random.below(3)), of_x = static_cast<transpose>(random.below(3));
  const number alpha = random.value_for(type), beta = random.below(2) ? random.value_for(type) : 0;
  const dense turned = op(how, a);
  SCOPED_TRACE(testing::Message() << rows << " by " << columns << " is_coo=" << stored.is_coo
                                  << " sorts=" << sorts << " how=" << int(how) << " of_x=" << int(of_x));
  const auto expect = [&](test_array &found, const std::vector<number> &expected) {
    EXPECT_NO_THROW(queue.wait_and_throw());
    EXPECT_TRUE(is_close(as_column(found.download(queue)), as_column(expected), tolerance_of(type)));
  };

  const dense x = draw(turned.columns, 1), y = draw(turned.rows, 1);
  test_array in, out;
  in.values = x.elements;
  out.values = beta == 0.0 ? std::vector<number>(y.rows, NAN) : y.elements;
  spblas::gemv(queue, how, narrowed<T>(alpha), stored.handle, with.values(in), narrowed<T>(beta),
               with.values(out));
  expect(out, (alpha * turned * x + beta * y).elements);

  const auto order = static_cast<mkl::layout>(random.below(2));
  const int64_t width = random.one_of({1, 5});
  const dense wide_x = draw(turned.columns, width), wide_y = draw(turned.rows, width);
  int64_t ldx = 0, ldy = 0;
  test_array wide_in = laid_out(op(of_x, wide_x), order, ldx), wide_out = laid_out(wide_y, order, ldy);
  spblas::gemm(queue, order, how, of_x, narrowed<T>(alpha), stored.handle, with.values(wide_in), width, ldx,
               narrowed<T>(beta), with.values(wide_out), ldy);
  expect(wide_out, laid_out(alpha * turned * wide_x + beta * wide_y, order, ldy).values);

  for (int round = 0; round < 4 && rows == columns; ++round) {
    const auto half = static_cast<mkl::uplo>(random.below(2));
    const auto unit = static_cast<mkl::diag>(random.below(2));
    const dense triangle(rows, rows, [&](int64_t i, int64_t j) {
      if (i == j && unit == mkl::diag::unit) return number(1);
      return i == j || (i < j) == (half == mkl::uplo::upper) ? a(i, j) : 0;
    });
    if (round == 1) spblas::optimize_trsv(queue, half, how, unit, stored.handle).wait();
    test_array right_side;
    right_side.values = x.elements;
    spblas::trsv(queue, half, how, unit, narrowed<T>(alpha), stored.handle, with.values(right_side),
                 with.values(out));
    expect(out, (alpha * inverse(op(how, triangle)) * x).elements);
  }

  stored_matrix copy(random, turned, stored.is_coo);
  for (test_array *each : {&copy.row_array, &copy.column_array, &copy.values})
    each->values.assign(each->values.size(), 0);
  copy.open(with);
  spblas::omatcopy(queue, how, stored.handle, copy.handle);
  EXPECT_TRUE(is_close(copy.close(queue, sorts || how != transpose::nontrans), turned, 0));
  EXPECT_TRUE(is_close(stored.close(queue, sorts), a, 0));
}

template <class T, class Index, bool HasBuffers = false> void try_matrices(sycl::queue &queue) {
  if (!supports(queue.get_device(), mkl::detail::element_of<T>)) GTEST_SKIP();
  dice random;
  for (int round = 0; round < 40; ++round) try_matrix<T, Index, HasBuffers>(queue, random);
}

} // namespace

TEST_P(sparse, floats) { try_matrices<float, int32_t>(queue); }
TEST_P(sparse, floats_in_buffers) { try_matrices<float, int64_t, true>(queue); }
TEST_P(sparse, complex_doubles) { try_matrices<std::complex<double>, int64_t>(queue); }

TEST_P(sparse, a_mistake_says_what_is_missing) {
  auto indices = shared<int>(4);
  auto values = shared<float>(4);
  spblas::matrix_handle_t handle = nullptr;
  const auto multiply = [&] {
    spblas::gemv(queue, transpose::N, 1, handle, values.data(), 0, values.data());
  };
  EXPECT_TRUE(refuses<mkl::uninitialized>({"sparse::gemv", "init_matrix_handle"}, multiply));
  spblas::init_matrix_handle(&handle);
  EXPECT_TRUE(refuses<mkl::uninitialized>({"set_csr_data"}, multiply));
  const auto set = [&](int64_t rows) {
    spblas::set_csr_data(queue, handle, rows, 2, mkl::index_base::zero, indices.data(), indices.data(),
                         values.data());
  };
  EXPECT_TRUE(refuses<mkl::invalid_argument>({"nrows is -3"}, [&] { set(-3); }));
  set(3);
  EXPECT_TRUE(refuses<mkl::invalid_argument>({"3 by 2", "square"}, [&] {
    spblas::trsv(queue, mkl::uplo::L, transpose::N, mkl::diag::U, handle, values.data(), values.data());
  }));
  double other[3] = {};
  EXPECT_TRUE(refuses<mkl::invalid_argument>({"x has another element type"}, [&] {
    spblas::gemv(queue, transpose::N, 1, handle, +other, 0, +other);
  }));
  spblas::release_matrix_handle(queue, &handle).wait();
}
