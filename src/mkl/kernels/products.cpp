// Products of matrices, and their inverse, the triangular solve.
#include "mkl/kernels/kernels.hpp"

#include <oneapi/mkl/detail/routines.hpp>

#include <utility>

namespace falx::mkl {
namespace {

template <class In, class Out> struct product_of {
  using weight = std::conditional_t<std::is_integral_v<Out>, float, wide<Out>>;

  factor<weight> alpha, beta;
  matrix a, b, c;

  int64_t depth() const { return alpha.template get<Out>() == weight(0) ? 0 : a.columns; }

  // Every `step`th term, of those that are not zero by the shapes.
  wide<In> partial_sum(int64_t member, int64_t i, int64_t j, int64_t first, int64_t step) const {
    const In *left = a.member<In>(member), *right = b.member<In>(member);
    const int64_t end = std::min({depth(), i + a.reach_above() + 1, j + b.reach_below() + 1});
    wide<In> total = 0;
    for (int64_t l = std::max({int64_t{0}, i - a.reach_below(), j - b.reach_above()}) + first; l < end;
         l += step)
      total += a.get(left, i, l) * b.get(right, l, j);
    return total;
  }

  void store(int64_t member, int64_t i, int64_t j, wide<In> total) const {
    if (!c.holds(i, j)) return;
    Out *result = c.member<Out>(member);
    const weight of_product = alpha.template get<Out>(), of_old = beta.template get<Out>();
    const wide<Out> old = of_old == weight(0) ? wide<Out>(0) : c.get(result, i, j);
    const weight value = times<weight>(of_product, total) + times<weight>(of_old, old);
    if constexpr (std::is_integral_v<Out>)
      c.put(result, i, j,
            of_product == 1 && (of_old == 0 || of_old == 1) ? total + old : int32(sycl::rint(value)));
    else
      c.put(result, i, j, value);
  }
};

template <class In, class Out> struct product_by_items : product_of<In, Out> {
  void operator()(sycl::id<3> id) const {
    if (this->c.holds(id[2], id[1]))
      this->store(id[0], id[2], id[1], this->partial_sum(id[0], id[2], id[1], 0, 1));
  }
};

// A work-group for each element, when the sums are few or run along memory.
constexpr size_t lanes_for_a_sum = 64;

template <class In, class Out> struct product_by_groups : product_of<In, Out> {
  void operator()(sycl::nd_item<3> item) const {
    const int64_t member = item.get_group(0), j = item.get_group(1), i = item.get_group(2);
    const wide<In> part = this->partial_sum(member, i, j, item.get_local_id(2), lanes_for_a_sum);
    const auto add_up = [&](auto value) {
      return sycl::reduce_over_group(item.get_group(), value, sycl::plus<>());
    };
    wide<In> total;
    if constexpr (is_complex_type<In>)
      total = {add_up(part.real()), add_up(part.imag())};
    else
      total = add_up(part);
    if (item.get_local_id(2) == 0) this->store(member, i, j, total);
  }
};

// A work-group computes a tile from slices in local memory, and each work-item 4 by 4 elements of it.
constexpr int items_across = 16, share = 4, tile = items_across * share, slice = 8;

template <class In, class Out> struct product_by_tiles : product_of<In, Out> {
  sycl::local_accessor<wide<In>, 3> slices; // of a and of b, by term and then by row or column

  // Of the rows of `source` from `first`. Neighbouring work-items read along memory.
  void load(int which, const matrix &source, int64_t member, int64_t first, int64_t term, int item) const {
    const In *elements = source.member<In>(member);
    const bool along_terms = source.prefers_rows();
#pragma nounroll
    for (int place = item; place < tile * slice; place += items_across * items_across) {
      const int row = along_terms ? place / slice : place % tile,
                l = along_terms ? place % slice : place / tile;
      slices[which][l][row] = first + row < source.rows && term + l < source.columns
                                  ? source.get(elements, first + row, term + l)
                                  : wide<In>(0);
    }
  }

  void operator()(sycl::nd_item<3> item) const {
    const int64_t member = item.get_group(0), column = item.get_group(1) * tile,
                  row = item.get_group(2) * tile;
    const int x = item.get_local_id(2), y = item.get_local_id(1);
    const matrix turned = transposed(this->b);
    wide<In> totals[share][share] = {};
    for (int64_t term = 0, depth = this->depth(); term < depth; term += slice) {
      load(0, this->a, member, row, term, y * items_across + x);
      load(1, turned, member, column, term, y * items_across + x);
      sycl::group_barrier(item.get_group());
#pragma unroll 2
      for (int l = 0; l < slice; ++l)
#pragma unroll
        for (int each = 0; each < share * share; ++each)
          totals[each / share][each % share] +=
              slices[0][l][x + each % share * items_across] * slices[1][l][y + each / share * items_across];
      sycl::group_barrier(item.get_group());
    }
    // With a copy, the totals stay in registers, and the long code of a store stands only once.
    wide<In> results[share * share];
    std::memcpy(static_cast<void *>(results), totals, sizeof totals);
#pragma nounroll
    for (int each = 0; each < share * share; ++each) {
      const int64_t i = row + x + each % share * items_across, j = column + y + each / share * items_across;
      if (i < this->c.rows && j < this->c.columns) this->store(member, i, j, results[each]);
    }
  }
};

template <class In, class Out> void launch_product(sycl::handler &group, const product_of<In, Out> &all) {
  const auto &[alpha, beta, a, b, c] = all;
  const size_t count = c.count, rows = c.rows, columns = c.columns;
  const int64_t terms =
      std::min({a.columns, a.reach_below() + a.reach_above() + 1, b.reach_below() + b.reach_above() + 1});
  if (rows >= 16 && columns >= 16 && terms >= 16) {
    const auto items_for = [](size_t size) { return (size + tile - 1) / tile * items_across; };
    group.parallel_for(
        sycl::nd_range<3>({count, items_for(columns), items_for(rows)}, {1, items_across, items_across}),
        product_by_tiles<In, Out>{all, {sycl::range<3>(2, slice, tile + 1), group}});
  } else if (terms >= 128 && (a.prefers_rows() || count * rows * columns < 2048)) {
    group.parallel_for(sycl::nd_range<3>({count, columns, rows * lanes_for_a_sum}, {1, 1, lanes_for_a_sum}),
                       product_by_groups<In, Out>{all});
  } else {
    group.parallel_for(elements_of(c), product_by_items<In, Out>{all});
  }
}

// A work-group for each right-hand side. Unknowns stay undivided until the end, so a step needs one barrier.
template <class T> struct solve_kernel {
  factor<T> alpha;
  matrix a, b;

  void operator()(sycl::nd_item<3> item) const {
    const int64_t n = b.rows, column = item.get_group(1), lane = item.get_local_id(2),
                  lanes = item.get_local_range(2);
    const T *triangle = a.member<T>(item.get_group(0));
    const auto x = [&](int64_t i) -> T & { return b.member<T>(item.get_group(0))[b.index(i, column)]; };
    const T weight = alpha.get();
    for (int64_t i = lane; i < n; i += lanes) x(i) = weight == T(0) ? T(0) : times(weight, x(i));
    if (weight == T(0)) return;
    const bool is_lower = a.above == 0;
    for (int64_t step = 0; step < n; ++step) {
      sycl::group_barrier(item.get_group());
      const int64_t j = is_lower ? step : n - 1 - step;
      const T known = x(j) / a.get(triangle, j, j);
      for (int64_t distance = 1 + lane; distance <= std::min(n - 1 - step, a.below + a.above);
           distance += lanes) {
        const int64_t i = is_lower ? j + distance : j - distance;
        x(i) -= a.get(triangle, i, j) * known;
      }
    }
    sycl::group_barrier(item.get_group());
    for (int64_t i = lane; i < n; i += lanes) x(i) /= a.get(triangle, i, i);
  }
};

} // namespace

void product(sequence &work, const scalar &alpha, matrix a, matrix b, const scalar &beta, matrix c) {
  if (c.is_empty()) return;
  if (c.prefers_rows()) {
    a = transposed(std::exchange(b, transposed(a)));
    c = transposed(c);
  }
  work.submit([&](sycl::handler &group) {
    const auto launch = [&]<class In, class Out>(In, Out) {
      using weight = product_of<In, Out>::weight;
      launch_product<In, Out>(group, {alpha.for_kernel<weight>(), beta.for_kernel<weight>(), bound(group, a),
                                      bound(group, b), bound(group, c)});
    };
#define FALX_LAUNCH(In, Out, ...)                                                                            \
  if (a.type == element::In && c.type == element::Out) launch(In(), Out());
    FALX_MKL_MIXED(FALX_LAUNCH, )
  });
}

void solve(sequence &work, const scalar &alpha, side place, matrix a, matrix b) {
  if (b.is_empty()) return;
  if (place == side::right) {
    a = transposed(a);
    b = transposed(b);
  }
  const size_t lanes = std::min(b.rows, a.below + a.above) <= 256 || work.is_on_cpu() ? 32 : 256;
  work.submit([&](sycl::handler &group) {
    with_classic_type(b.type, [&]<class T>(T) {
      group.parallel_for(sycl::nd_range<3>(sycl::range<3>(b.count, b.columns, lanes), {1, 1, lanes}),
                         solve_kernel<T>{alpha.for_kernel<T>(), bound(group, a), bound(group, b)});
    });
  });
}

} // namespace falx::mkl
