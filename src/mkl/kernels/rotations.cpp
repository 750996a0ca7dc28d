// Givens rotations, and their modified form, which has no square root.
#include "mkl/kernels/kernels.hpp"

#include <utility>

namespace falx::mkl {
namespace {

// The matrix of a modified rotation. A flag tells which of its elements are stored, in column-major order.
template <class T> struct modified_rotation {
  T flag, h11, h21, h12, h22;

  modified_rotation complete() const {
    if (flag == -2) return {-1, 1, 0, 0, 1};
    if (flag == 0) return {-1, 1, h21, h12, 1};
    return flag == 1 ? modified_rotation{-1, h11, -1, 1, h22} : *this;
  }
};

template <class T>
void turn(const matrix &x, const matrix &y, int64_t i, const modified_rotation<wide<T>> &by) {
  const wide<T> first = x.get(x.as<T>(), i, 0), second = y.get(y.as<T>(), i, 0);
  x.put(x.as<T>(), i, 0, times(by.h11, first) + times(by.h12, second));
  y.put(y.as<T>(), i, 0, times(by.h21, first) + times(by.h22, second));
}

template <class T> struct rotation_kernel {
  matrix x, y;
  factor<wide<T>> cosine, sine;

  void operator()(size_t i) const {
    const wide<T> c = cosine.template get<T>(), s = sine.template get<T>();
    turn<T>(x, y, i, {-1, c, -conjugated(s), s, c});
  }
};

template <class T> struct modified_rotation_kernel {
  matrix x, y, param;

  void operator()(size_t i) const {
    if (const auto &by = *param.as<modified_rotation<T>>(); by.flag != -2) turn<T>(x, y, i, by.complete());
  }
};

template <class T> struct rotation_maker {
  T *a, *b;
  real_t<T> *c;
  T *s;

  void operator()() const {
    const auto size = [](T value) { return sycl::hypot(std::real(value), std::imag(value)); };
    const real_t<T> of_a = size(*a), of_b = size(*b), length = sycl::hypot(of_a, of_b);
    if (length == 0) {
      *c = 1;
      *s = 0;
    } else if constexpr (is_complex_type<T>) {
      const T phase = of_a == 0 ? T(1) : *a / of_a;
      *c = of_a / length;
      *s = phase * conjugated(*b) / length;
      *a = phase * length;
    } else {
      const T r = sycl::copysign(length, of_a > of_b ? *a : *b);
      *c = *a / r;
      *s = *b / r;
      *a = r;
      // One number from which both can be recovered.
      *b = of_a > of_b ? *s : (*c == 0 ? 1 : 1 / *c);
    }
  }
};

// Lawson, Hanson, Kincaid and Krogh, "Basic linear algebra subprograms for Fortran usage".
template <class T> struct modified_rotation_maker {
  T *d1, *d2, *x1;
  factor<T> y;
  modified_rotation<T> *param;

  modified_rotation<T> eliminate(T y1) const {
    const T p1 = *d1 * *x1, p2 = *d2 * y1, q1 = p1 * *x1, q2 = p2 * y1;
    if (*d1 >= 0 && sycl::fabs(q1) > sycl::fabs(q2)) {
      const T h21 = -y1 / *x1, h12 = p2 / p1, u = 1 - h12 * h21;
      if (u > 0) {
        *d1 /= u;
        *d2 /= u;
        *x1 *= u;
        return {0, 0, h21, h12, 0};
      }
    } else if (*d1 >= 0 && q2 >= 0) {
      const T h11 = p1 / p2, h22 = *x1 / y1, u = 1 + h11 * h22;
      *d1 = std::exchange(*d2, *d1 / u) / u;
      *x1 = y1 * u;
      return {1, h11, 0, 0, h22};
    }
    *d1 = *d2 = *x1 = 0;
    return {-1, 0, 0, 0, 0};
  }

  // Returns the factor that the weight's row takes on.
  static T bring_into_range(T &weight) {
    constexpr T gamma = 4096, most = gamma * gamma;
    T moved = 1;
    if (weight == 0 || !sycl::isfinite(weight)) return moved;
    for (; sycl::fabs(weight) <= 1 / most; moved /= gamma) weight *= most;
    for (; sycl::fabs(weight) >= most; moved *= gamma) weight /= most;
    return moved;
  }

  void operator()() const {
    if (*d1 >= 0 && *d2 * y.get() == 0) {
      param->flag = -2;
      return;
    }
    modified_rotation<T> h = eliminate(y.get());
    if (const T first = bring_into_range(*d1), second = bring_into_range(*d2); first != 1 || second != 1) {
      h = h.complete();
      h = {-1, h.h11 * first, h.h21 * second, h.h12 * first, h.h22 * second};
      *x1 *= first;
    }
    *param = h;
  }
};

template <class T> T *pointer_in(sycl::handler &group, const memory &array) {
  return reinterpret_cast<T *>(address_in(group, array));
}

} // namespace

void rotate(sequence &work, const matrix &x, const matrix &y, const scalar &cosine, const scalar &sine) {
  work.submit([&](sycl::handler &group) {
    with_classic_type<float16, brain16>(x.type, [&]<class T>(T) {
      group.parallel_for(sycl::range<1>(x.rows),
                         rotation_kernel<T>{bound(group, x), bound(group, y), cosine.for_kernel<wide<T>>(),
                                            sine.for_kernel<wide<T>>()});
    });
  });
}

void rotate_modified(sequence &work, const matrix &x, const matrix &y, const matrix &param) {
  work.submit([&](sycl::handler &group) {
    with_type<float, double>(x.type, [&]<class T>(T) {
      group.parallel_for(sycl::range<1>(x.rows),
                         modified_rotation_kernel<T>{bound(group, x), bound(group, y), bound(group, param)});
    });
  });
}

void make_rotation(sequence &work, const matrix &a, const matrix &b, const matrix &cosine,
                   const matrix &sine) {
  work.submit([&](sycl::handler &group) {
    with_classic_type(a.type, [&]<class T>(T) {
      group.single_task(rotation_maker<T>{pointer_in<T>(group, a), pointer_in<T>(group, b),
                                          pointer_in<real_t<T>>(group, cosine), pointer_in<T>(group, sine)});
    });
  });
}

void make_modified_rotation(sequence &work, const matrix &d1, const matrix &d2, const matrix &x1,
                            const scalar &y1, const matrix &param) {
  work.submit([&](sycl::handler &group) {
    with_type<float, double>(d1.type, [&]<class T>(T) {
      group.single_task(modified_rotation_maker<T>{pointer_in<T>(group, d1), pointer_in<T>(group, d2),
                                                   pointer_in<T>(group, x1), y1.for_kernel<T>(),
                                                   pointer_in<modified_rotation<T>>(group, param)});
    });
  });
}

} // namespace falx::mkl
