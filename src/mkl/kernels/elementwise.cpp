// Copies and sums of matrices.
#include "mkl/kernels/kernels.hpp"

namespace falx::mkl {
namespace {

template <size_t Words> struct element_bits {
  uint32_t words[Words];
};

template <class From, class To> struct copy_kernel {
  matrix from, to;

  void operator()(sycl::id<3> id) const {
    const int64_t i = id[2], j = id[1];
    if (to.holds(i, j)) to.member<To>(id[0])[to.index(i, j)] = from.member<From>(id[0])[from.index(i, j)];
  }
};

template <class T> struct swap_kernel {
  matrix x, y;

  void operator()(size_t i) const { std::swap(x.as<T>()[x.index(i, 0)], y.as<T>()[y.index(i, 0)]); }
};

template <class T> struct sum_kernel {
  factor<wide<T>> alpha, beta;
  matrix a, b, c;

  void operator()(sycl::id<3> id) const {
    const int64_t i = id[2], j = id[1];
    wide<T> value = times(alpha.template get<T>(), a.get(a.member<T>(id[0]), i, j));
    if (const wide<T> weight = beta.template get<T>(); weight != wide<T>(0))
      value += times(weight, b.get(b.member<T>(id[0]), i, j));
    c.put(c.member<T>(id[0]), i, j, value);
  }
};

// So that moving doubles needs no arithmetic on them.
template <class Action> void with_bits_of(element type, Action action) {
  if (size_of(type) == 4) action(element_bits<1>());
  if (size_of(type) == 8) action(element_bits<2>());
  if (size_of(type) == 16) action(element_bits<4>());
}

} // namespace

void copy(sequence &work, matrix from, matrix to) {
  if (to.is_empty()) return;
  if (to.prefers_rows()) {
    from = transposed(from);
    to = transposed(to);
  }
  work.submit([&](sycl::handler &group) {
    const auto launch = [&]<class From, class To>(From, To) {
      group.parallel_for(elements_of(to), copy_kernel<From, To>{bound(group, from), bound(group, to)});
    };
    if (from.type == to.type)
      with_bits_of(to.type, [&](auto bits) { launch(bits, bits); });
    else if (to.type == element::int64)
      launch(int32(), int64());
    else
      launch(int64(), int32());
  });
}

matrix copy_of(sequence &work, const matrix &from, sycl::usm::alloc kind) {
  const matrix made = work.temporary(from, from.type, from.count, kind);
  copy(work, from, made);
  return made;
}

void exchange(sequence &work, const matrix &x, const matrix &y) {
  work.submit([&](sycl::handler &group) {
    with_bits_of(x.type, [&]<class T>(T) {
      group.parallel_for(sycl::range<1>(x.rows), swap_kernel<T>{bound(group, x), bound(group, y)});
    });
  });
}

void sum(sequence &work, const scalar &alpha, matrix a, const scalar &beta, matrix b, matrix c) {
  if (c.is_empty()) return;
  if (c.prefers_rows())
    for (matrix *each : {&a, &b, &c}) *each = transposed(*each);
  work.submit([&](sycl::handler &group) {
    with_classic_type<float16, brain16>(c.type, [&]<class T>(T) {
      group.parallel_for(elements_of(c),
                         sum_kernel<T>{alpha.for_kernel<wide<T>>(), beta.for_kernel<wide<T>>(),
                                       bound(group, a), bound(group, b), bound(group, c)});
    });
  });
}

} // namespace falx::mkl
