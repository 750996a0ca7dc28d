#include "trial.hpp"

using falx::mkl::storage;
using falx::mkl::symmetry;

int64_t operand::place(int64_t i, int64_t j) const {
  const int64_t start = member * stride;
  if (stored == storage::vector) return start + (step > 0 ? i : i - rows + 1) * step;
  const int64_t line = is_row_major ? i : j, along = is_row_major ? j : i;
  const int64_t before_diagonal = is_row_major ? below : above;
  if (stored == storage::full) return start + line * step + along;
  if (stored == storage::band) return start + line * step + before_diagonal + along - line;
  int64_t skipped = 0;
  for (int64_t earlier = 0; earlier < line; ++earlier)
    skipped += before_diagonal ? earlier + 1 : rows - earlier;
  return start + skipped + (before_diagonal ? along : along - line);
}

operand::operator dense() const {
  return {rows, columns, [&](int64_t i, int64_t j) -> number {
            if (i == j && has_unit_diagonal) return 1;
            if (i == j && mirror == symmetry::hermitian) return values[place(i, j)].real();
            if (holds(i, j)) return values[place(i, j)];
            if (mirror == symmetry::none || !holds(j, i)) return 0;
            return mirror == symmetry::hermitian ? std::conj(values[place(j, i)]) : values[place(j, i)];
          }};
}

void operand::assign(const dense &from) {
  for (int64_t j = 0; j < columns; ++j)
    for (int64_t i = 0; i < rows; ++i)
      if (holds(i, j)) values.at(place(i, j)) = from(i, j);
}

std::vector<void *> operand::members(sycl::queue &queue, int64_t count) {
  auto *first = usm<std::byte>(queue);
  std::vector<void *> pointers(count);
  for (int64_t index = 0; index < count; ++index) pointers[index] = first + index * stride * element_bytes();
  return pointers;
}

trial::trial(sycl::queue &queue, dice &random, element in, element out, batching form, bool is_row_major)
    : queue(queue), random(random), in(in), out(out), form(form), is_row_major(is_row_major),
      count(form == batching::single ? 1 : 3) {}

std::vector<operand *> trial::operands() {
  std::vector<operand *> used;
  for (operand *each : {&a, &b, &c, &x, &y, &result, &param, &ipiv, &tau, &s, &u, &vt, &w})
    if (each->type != element::none) used.push_back(each);
  return used;
}

std::string trial::describe() const {
  std::ostringstream text;
#define SHOW(name) text << " " #name "=" << static_cast<int64_t>(name);
  // clang-format off
  SHOW(in) SHOW(out) SHOW(form) SHOW(is_row_major) SHOW(m) SHOW(n) SHOW(k) SHOW(kl) SHOW(ku) SHOW(nrhs) SHOW(trans)
  SHOW(transa) SHOW(transb) SHOW(upper_lower) SHOW(unit_diag) SHOW(left_right) SHOW(jobz) SHOW(jobu) SHOW(jobvt)
  SHOW(x.step) SHOW(y.step)
      // clang-format on
      text
      << " alpha=" << alpha.value << " beta=" << beta.value;
  return text.str();
}

void trial::choose(factor &number, element type) {
  // Those of a product of integers keep it whole.
  number.value = random.below(3) ? random.value_for(type) : static_cast<double>(random.below(2));
}

void trial::fill(operand &array, const std::string &role, const shape &sizes, bool has_step) {
  static_cast<shape &>(array) = sizes;
  array.type = role == "in" ? in : role == "out" ? out : role == "real_out" ? real_of(out) : element::int64;
  array.is_row_major = is_row_major;
  const int64_t lines = is_row_major ? sizes.rows : sizes.columns;
  const int64_t length =
      sizes.stored == storage::band ? sizes.below + sizes.above + 1 : sizes.rows + sizes.columns - lines;
  int64_t size = sizes.rows * (sizes.rows + 1) / 2;
  if (sizes.stored == storage::vector) {
    array.step = has_step ? random.one_of({1, 1, 3, -2}) : 1;
    size = sizes.rows * std::abs(array.step);
  } else if (has_step) {
    // A multiple of 4 is what libraries need for bytes.
    array.step = std::max<int64_t>(length, 1) + random.one_of<int64_t>({0, 3, 4 - length % 4});
    size = array.step * lines;
  }
  array.stride = size + random.one_of({4, 5});
  array.values.assign(array.stride * count, gap);
  // A triangle is to be well conditioned.
  const bool is_triangle = sizes.mirror == symmetry::none && (sizes.below == 0 || sizes.above == 0);
  for (array.member = count - 1;; --array.member) {
    array.assign({sizes.rows, sizes.columns, [&](int64_t i, int64_t j) {
                    const number value = random.value_for(array.type);
                    if (!is_triangle) return value;
                    return i == j ? value + 2.0 : value / 16.0;
                  }});
    if (array.member == 0) break;
  }
}

void *trial::keep(const void *bytes, size_t size, sycl::usm::alloc kind) {
  if (kind == sycl::usm::alloc::unknown)
    return std::memcpy(kept_.emplace_back(std::malloc(size), std::free).get(), bytes, size);
  void *memory = sycl::malloc(size, queue, kind);
  kept_.emplace_back(memory, [owner = queue](void *own) { sycl::free(own, owner); });
  queue.memcpy(memory, bytes, size).wait();
  return memory;
}

falx::mkl::dimensions choose_dimensions(dice &random) {
  falx::mkl::dimensions chosen;
  for (int64_t *size : {&chosen.m, &chosen.n, &chosen.k, &chosen.nrhs})
    *size = random.below(16) ? random.one_of({1, 2, 5, 7, 17, 17, 35, 67}) : 0;
  // Long sums take other paths.
  if (random.below(6) == 0) *random.one_of({&chosen.m, &chosen.n, &chosen.k}) = 131;
  chosen.kl = random.below(4);
  chosen.ku = random.below(9);
  for (mkl::transpose *each : {&chosen.trans, &chosen.transa, &chosen.transb})
    *each = static_cast<mkl::transpose>(random.below(3));
  chosen.upper_lower = static_cast<mkl::uplo>(random.below(2));
  chosen.unit_diag = static_cast<mkl::diag>(random.below(2));
  chosen.left_right = static_cast<mkl::side>(random.below(2));
  chosen.jobz = static_cast<mkl::job>(random.below(2));
  chosen.jobu = static_cast<mkl::jobsvd>(random.below(4));
  chosen.jobvt = static_cast<mkl::jobsvd>(random.below(4));
  if (chosen.jobu == mkl::jobsvd::vectorsina && chosen.jobvt == chosen.jobu)
    chosen.jobu = mkl::jobsvd::somevec;
  return chosen;
}
