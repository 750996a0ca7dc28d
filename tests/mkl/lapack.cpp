// Every overload in the table of LAPACK, by the equations that its results must satisfy.
#include "trial.hpp"

#include <oneapi/mkl/lapack.hpp>

MKL_SUITE(lapack);

namespace {

using mkl::jobsvd;
using mkl::transpose;

operand scratchpad(element type) {
  operand made;
  made.type = type;
  return made;
}

template <class Memory, class T, class Scalar>
decltype(auto) scratchpad_for(const arguments<Memory, T, T, Scalar> &with) {
  with.t.x = scratchpad(with.t.out);
  if constexpr (std::is_same_v<Memory, mkl::detail::buffers>)
    return with.out(with.t.x);
  else
    return with.t.x.template usm<T>(with.t.queue);
}

#define CALL(function, ...) mkl::lapack::function(__VA_ARGS__, scratchpad_for(with), 1), t
#pragma clang diagnostic ignored "-Wunused-value"
const overload overloads[] = {FALX_MKL_LAPACK(OVERLOADS)};

dense upper_part(const dense &a) {
  return {a.rows, a.columns, [&](int64_t i, int64_t j) { return i <= j ? a(i, j) : 0; }};
}

dense scaled_columns(const dense &a, const dense &factors) {
  return {a.rows, a.columns, [&](int64_t i, int64_t j) { return a(i, j) * factors(j, 0); }};
}

dense squared_norm(const dense &a) { return adjoint(as_column(a.elements)) * as_column(a.elements); }

// P L U
dense unfactored(const dense &factors, const dense &pivots) {
  const int64_t rank = pivots.rows;
  const dense lower(factors.rows, rank,
                    [&](int64_t i, int64_t j) { return i > j ? factors(i, j) : number(i == j); });
  dense whole = lower * corner(upper_part(factors), rank, factors.columns);
  for (int64_t i = rank; i-- > 0;)
    for (int64_t j = 0; j < whole.columns; ++j)
      std::swap(whole(i, j), whole(static_cast<int64_t>(pivots(i, 0).real()) - 1, j));
  return whole;
}

class lapack_trial : public trial {
public:
  using trial::trial;

  void set_up(const std::string &which) {
    dimensions chosen = choose_dimensions(random);
    if (which == "gels" && chosen.trans == transpose::T) chosen.trans = transpose::C;
    FALX_MKL_LAPACK(SET_UP)
    for (int64_t member = 0; member < count; ++member) {
      select(member);
      const dense drawn = a;
      if (which != "getrf" && which != "gesvd")
        a.assign({a.rows, a.columns, [&](int64_t i, int64_t j) {
                    return i == j ? 2 + drawn(i, j).real() : drawn(i, j) / 32.0;
                  }});
      ipiv.assign({ipiv.rows, 1, [&](int64_t i, int64_t) { return i + 1 + random.below(ipiv.rows - i); }});
      originals_.emplace_back(a, b);
    }
  }

  void check(const std::string &which) {
    for (operand *each : operands()) {
      const std::vector<number> found = each->download(queue);
      for (size_t index = 0; index < found.size(); ++index)
        if (each->values[index] == gap && each != &ipiv) ASSERT_EQ(found[index], gap) << "at " << index;
      each->values = found;
    }
    for (int64_t member = 0; member < count; ++member) {
      select(member);
      check_member(which, originals_[member].first, originals_[member].second);
    }
  }

private:
  void select(int64_t member) {
    for (operand *each : operands()) each->member = member;
  }
  void expect(const dense &found, const dense &expected) const {
    EXPECT_TRUE(is_close(found, expected, 5 * tolerance_of(out)));
  }
  dense from_cholesky(const dense &factor) const {
    return upper_lower == mkl::uplo::upper ? adjoint(factor) * factor : factor * adjoint(factor);
  }
  dense mirrored(const dense &half) const {
    return {n, n, [&](int64_t i, int64_t j) {
              return (i <= j) == (upper_lower == mkl::uplo::upper) ? half(i, j) : std::conj(half(j, i));
            }};
  }

  void check_member(const std::string &which, const dense &old_a, const dense &old_b) const {
    if (which == "getrf") expect(unfactored(a, ipiv), old_a);
    if (which == "getrs") expect(op(trans, unfactored(old_a, ipiv)) * b, old_b);
    if (which == "getri") expect(unfactored(old_a, ipiv) * a, dense::identity(n));
    if (which == "potrf") expect(from_cholesky(a), mirrored(old_a));
    if (which == "potrs") expect(from_cholesky(old_a) * b, old_b);
    if (which == "geqrf") check_qr(old_a);
    if (which == "gels") check_least_squares(op(trans, old_a), old_b);
    if (which == "syevd" || which == "heevd") check_eigenvalues(mirrored(old_a));
    if (which == "gesvd") check_singular_values(old_a);
  }

  void check_qr(const dense &original) const {
    const dense factors = a, scales = tau;
    dense whole = upper_part(factors);
    for (int64_t j = least(); j-- > 0;) {
      const dense v(m, 1, [&](int64_t i, int64_t) { return i > j ? factors(i, j) : number(i == j); });
      whole = whole + -scales(j, 0) * v * (adjoint(v) * whole);
    }
    expect(whole, original);
  }

  void check_least_squares(const dense &matrix, const dense &sides) const {
    const dense turned = adjoint(matrix);
    const dense pseudo_inverse =
        matrix.rows >= matrix.columns ? inverse(turned * matrix) * turned : turned * inverse(matrix * turned);
    expect(corner(b, matrix.columns, nrhs), pseudo_inverse * corner(sides, matrix.rows, nrhs));
  }

  static bool is_ascending(const dense &column) {
    return std::is_sorted(column.elements.begin(), column.elements.end(),
                          [](number first, number second) { return first.real() < second.real(); });
  }

  void check_eigenvalues(const dense &original) const {
    EXPECT_TRUE(is_ascending(w));
    expect(squared_norm(w), squared_norm(original));
    if (jobz == mkl::job::novec) return;
    expect(original * a, scaled_columns(a, w));
    expect(adjoint(a) * a, dense::identity(n));
  }

  void check_singular_values(const dense &original) const {
    EXPECT_TRUE(is_ascending(-1.0 * s));
    expect(squared_norm(s), squared_norm(original));
    if (least() == 0) return;
    const dense left = jobu == jobsvd::vectorsina ? corner(a, m, least()) : u;
    const dense right = adjoint(jobvt == jobsvd::vectorsina ? corner(a, least(), n) : vt);
    const auto check_side = [&](const dense &vectors, const dense &matrix) {
      const dense first = corner(vectors, vectors.rows, least());
      expect(adjoint(vectors) * vectors, dense::identity(vectors.columns));
      expect(matrix * (adjoint(matrix) * first), scaled_columns(scaled_columns(first, s), s));
    };
    if (jobu != jobsvd::novec) check_side(left, original);
    if (jobvt != jobsvd::novec) check_side(right, adjoint(original));
    if (jobu != jobsvd::novec && jobvt != jobsvd::novec)
      expect(scaled_columns(corner(left, m, least()), s) * adjoint(corner(right, n, least())), original);
  }

  std::vector<std::pair<dense, dense>> originals_;
};

void try_overloads(sycl::queue &queue, std::initializer_list<element> inputs) {
  if (!supports(queue.get_device(), *inputs.begin())) GTEST_SKIP();
  dice random;
  for (const overload &each : overloads) {
    const int rounds = each.has_buffers ? 2 : each.form == batching::single ? 12 : 4;
    for (int round = 0; round < rounds && each.in == *inputs.begin(); ++round) {
      lapack_trial t(queue, random, each.in, each.out, each.form, false);
      t.set_up(each.name);
      SCOPED_TRACE(each.name + t.describe());
      each.call(t);
      t.done.wait();
      t.check(each.name);
      if (testing::Test::HasFailure()) return;
    }
  }
  queue.throw_asynchronous();
}

} // namespace

TEST_EACH_TYPE(lapack, try_overloads)

TEST_P(lapack, a_failed_factorisation_throws_with_its_info) {
  // The second and the fourth are neither regular nor positive definite.
  const float matrices[] = {2, 0, 0, 2, 1, 0, 0, 0, 2, 1, 1, 2, 0, 0, 0, 1};
  auto a = shared<float>(16);
  auto pivots = shared<int64_t>(8);
  const auto expect_failures = [&](auto single, auto batch) {
    std::copy_n(matrices, 16, a.begin());
    try {
      single();
      ADD_FAILURE();
    } catch (const mkl::lapack::exception &problem) {
      EXPECT_EQ(problem.info(), 2) << problem.what();
    }
    std::copy_n(matrices, 16, a.begin());
    try {
      batch();
      ADD_FAILURE();
    } catch (const mkl::lapack::batch_error &problem) {
      EXPECT_EQ(problem.ids(), (std::vector<int64_t>{1, 3})) << problem.what();
      EXPECT_THROW(std::rethrow_exception(problem.exceptions().at(1)), mkl::lapack::computation_error);
    }
  };
  const int64_t size = mkl::lapack::getrf_scratchpad_size<float>(queue, 2, 2, 2);
  auto room = shared<float>(size);
  expect_failures(
      [&] { mkl::lapack::getrf(queue, 2, 2, &a[4], 2, pivots.data(), room.data(), size); },
      [&] { mkl::lapack::getrf_batch(queue, 2, 2, a.data(), 2, 4, pivots.data(), 2, 4, room.data(), size); });
  expect_failures(
      [&] { mkl::lapack::potrf(queue, mkl::uplo::L, 2, &a[4], 2, room.data(), size); },
      [&] { mkl::lapack::potrf_batch(queue, mkl::uplo::L, 2, a.data(), 2, 4, 4, room.data(), size); });
  for (int64_t i = 0; i < 8; ++i) pivots[i] = 1 + i % 2;
  expect_failures(
      [&] { mkl::lapack::getri(queue, 2, &a[4], 2, pivots.data(), room.data(), size); },
      [&] { mkl::lapack::getri_batch(queue, 2, a.data(), 2, 4, pivots.data(), 2, 4, room.data(), size); });
}

TEST_P(lapack, a_bad_argument_has_its_name_and_position) {
  auto a = shared<float>(9);
  try {
    mkl::lapack::potrf(queue, mkl::uplo::U, 3, a.data(), 2, a.data(), 1);
    ADD_FAILURE();
  } catch (const mkl::lapack::invalid_argument &problem) {
    EXPECT_EQ(problem.info(), -4);
    EXPECT_STREQ(problem.what(),
                 "oneapi::mkl::lapack::potrf: lda is 2, and must be at least 3, the length of a column of a");
  }
}
