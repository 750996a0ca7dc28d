// Every overload in the table of BLAS, against its formula on plain matrices. The formulas themselves are
// held to OpenBLAS and the GPUs' libraries when those serve.
#include "trial.hpp"

#include <oneapi/mkl/blas.hpp>

MKL_SUITE(blas);

namespace {

using mkl::side;

#define CALL(function, ...)                                                                                  \
  if (t.is_row_major)                                                                                        \
    mkl::blas::row_major::function(__VA_ARGS__), t;                                                          \
  else                                                                                                       \
    mkl::blas::function(__VA_ARGS__), t
#pragma clang diagnostic ignored "-Wunused-value"
const overload overloads[] = {FALX_MKL_BLAS(OVERLOADS)};

class blas_trial : public trial {
public:
  using trial::trial;

  void set_up(const std::string &which) {
    dimensions chosen = choose_dimensions(random);
    const bool is_symmetric = which == "syrk" || which == "syr2k",
               is_hermitian = which == "herk" || which == "her2k";
    if (chosen.trans != mkl::transpose::N && (is_symmetric || is_hermitian))
      chosen.trans = is_symmetric ? mkl::transpose::T : mkl::transpose::C;
    FALX_MKL_BLAS(SET_UP)
    if (which == "rotm") param.values[0] = static_cast<double>(random.below(4) - 2);
    if (which == "rotmg")
      for (operand *weight : {&a, &b, &x}) weight->values[0] = 1.25 + weight->values[0];
    // No update at all leaves even the diagonal's imaginary parts.
    for (operand *each : {&a, &c})
      if (each->mirror == falx::mkl::symmetry::hermitian && (alpha.value == 0.0 || c.rows > 0))
        each->assign(*each);
    // A beta of zero is not to be multiplied.
    if (which == "gemm" && beta.value == 0.0 && out != element::int32)
      c.assign({c.rows, c.columns, [](int64_t, int64_t) { return NAN; }});
  }

  void compute(const std::string &which) {
    if ((which == "gemv" || which == "gbmv") && m * n == 0) return;
#define FORMULA(name, level, types, forms, list, ...)                                                        \
  if (which == #name) __VA_ARGS__;
    for (int64_t member = 0; member < count; ++member) {
      for (operand *each : operands()) each->member = member;
      FALX_MKL_BLAS(FORMULA)
    }
  }

private:
  static constexpr number zero = 0, one = 1;

  static dense transposed(const dense &matrix) { return ::transposed(matrix); }
  static dense adjoint(const dense &matrix) { return ::adjoint(matrix); }
  static number transposed(factor given) { return given; }
  static number adjoint(factor given) { return std::conj(given.value); }
  static dense as_diagonal(const dense &column) {
    return {column.rows, column.rows, [&](int64_t i, int64_t j) { return i == j ? column(i, 0) : 0; }};
  }
  static double magnitude(number value) { return std::abs(value.real()) + std::abs(value.imag()); }

  static void copy(const dense &from, operand &to) { to.assign(from); }
  static void exchange(operand &first, operand &second) {
    const dense kept = first;
    first.assign(second);
    second.assign(kept);
  }
  static void sum(number of_first, const dense &first, number of_second, const dense &second, operand &to) {
    to.assign(of_first * first + of_second * second);
    if (to.mirror == falx::mkl::symmetry::hermitian) to.assign(to);
  }
  static void product(number weight, const dense &left, const dense &right, number of_old, operand &to) {
    sum(weight, left * right, of_old, to, to);
  }
  static void product(number weight, side place, const dense &special, const dense &other, number of_old,
                      operand &to) {
    sum(weight, place == side::left ? special * other : other * special, of_old, to, to);
  }
  static void multiply(number weight, side place, const dense &triangle, operand &other) {
    product(weight, place, triangle, other, 0, other);
  }
  static void solve(number weight, side place, const dense &triangle, operand &other) {
    multiply(weight, place, inverse(triangle), other);
  }

  static void dot(const dense &first, const dense &second, operand &to) {
    to.assign(transposed(first) * second);
  }
  static void dot_in_double(number bias, const dense &first, const dense &second, operand &to) {
    dot(first, second, to);
    to.values[0] += bias;
  }
  static void norm(const dense &column, operand &to) {
    to.values[0] = std::sqrt((adjoint(column) * column)(0, 0));
  }
  static void sum_of_magnitudes(const dense &column, operand &to) {
    to.values[0] = 0;
    for (const number each : column.elements) to.values[0] += magnitude(each);
  }
  void find_extreme(const dense &column, bool is_largest, operand &to) const {
    const auto best =
        std::max_element(column.elements.begin(), column.elements.end(), [&](number first, number second) {
          return is_largest ? magnitude(first) < magnitude(second) : magnitude(first) > magnitude(second);
        });
    to.values[0] = x.step > 0 ? static_cast<double>(best - column.elements.begin()) : 0;
  }

  static void turn(operand &first, operand &second, const std::array<number, 4> &by_columns) {
    const dense p = first, q = second;
    sum(by_columns[0], p, by_columns[2], q, first);
    sum(by_columns[1], p, by_columns[3], q, second);
  }
  static void rotate(operand &first, operand &second, number cosine, number sine) {
    turn(first, second, {cosine, -std::conj(sine), sine, cosine});
  }
  static void rotate_modified(operand &first, operand &second, const dense &h) {
    if (h(0, 0) == -1.0) turn(first, second, {h(1, 0), h(2, 0), h(3, 0), h(4, 0)});
    if (h(0, 0) == 0.0) turn(first, second, {1, h(2, 0), h(3, 0), 1});
    if (h(0, 0) == 1.0) turn(first, second, {h(1, 0), -1, 1, h(4, 0)});
  }
  void make_rotation(operand &first, operand &second, operand &cosine, operand &sine) const {
    const number p = first.values[0], q = second.values[0];
    const number leader = is_complex(in) || std::abs(p) > std::abs(q) ? p : q;
    const number r = first.values[0] =
        std::hypot(std::abs(p), std::abs(q)) * (leader == 0.0 ? 1 : leader / std::abs(leader));
    cosine.values[0] = r == 0.0 ? 1 : p / r;
    sine.values[0] = r == 0.0 ? 0 : std::conj(q / r);
    if (is_complex(in) || r == 0.0) return;
    second.values[0] = std::abs(p) > std::abs(q) ? sine.values[0] : (p == 0.0 ? 1 : r / p);
  }
  // For weights that are positive and need no scaling.
  static void make_modified_rotation(operand &d1, operand &d2, operand &x1, number y1, operand &h) {
    number &p = d1.values[0], &q = d2.values[0], &v = x1.values[0];
    h.values[0] = -2;
    if (y1 == 0.0) return;
    const bool keeps_order = std::abs(p * v * v) > std::abs(q * y1 * y1);
    const number growth = 1.0 + (keeps_order ? q * y1 * y1 / (p * v * v) : p * v * v / (q * y1 * y1));
    h.assign(as_column(keeps_order ? std::vector<number>{0, 0, -y1 / v, q * y1 / (p * v), 0}
                                   : std::vector<number>{1, p * v / (q * y1), 0, 0, v / y1}));
    if (!keeps_order) std::swap(p, q);
    p /= growth;
    q /= growth;
    v = (keeps_order ? v : y1) * growth;
  }
};

void try_overloads(sycl::queue &queue, std::initializer_list<element> inputs) {
  dice random;
  for (const overload &each : overloads) {
    if (std::count(inputs.begin(), inputs.end(), each.in) == 0 || !supports(queue.get_device(), each.in) ||
        !supports(queue.get_device(), each.name == std::string("sdsdot") ? element::float64 : each.out))
      continue;
    for (int round = 0; round < (each.has_buffers ? 2 : 8); ++round) {
      blas_trial t(queue, random, each.in, each.out, each.form, round % 2);
      t.set_up(each.name);
      each.call(t);
      t.done.wait();
      EXPECT_NO_THROW(queue.throw_asynchronous()) << each.name << t.describe();
      t.compute(each.name);
      for (operand *array : t.operands()) {
        std::vector<number> found = array->download(queue), expected = array->values;
        // Gaps must be as they were, and do not count for the tolerance.
        for (size_t index = 0; index < found.size(); ++index)
          if (found[index] == gap && expected[index] == gap) found[index] = expected[index] = 0;
        EXPECT_TRUE(is_close(as_column(found), as_column(expected), tolerance_of(array->type)))
            << each.name << t.describe();
      }
    }
  }
}

} // namespace

TEST_EACH_TYPE(blas, try_overloads)
TEST_P(blas, short_types) { try_overloads(queue, {element::float16, element::brain16, element::int8}); }
