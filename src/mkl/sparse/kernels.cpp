#include "mkl/kernels/kernels.hpp"
#include "mkl/sparse/sparse.hpp"

namespace falx::mkl {
namespace {

template <class T>
using atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

template <class T> struct sparse_product {
  sparse_matrix a;
  factor<T> alpha, beta;
  matrix in, out;
  transpose trans;
};

// A work-item for each element of the result.
template <class T> struct row_product : sparse_product<T> {
  void operator()(sycl::id<2> id) const {
    const auto &[a, alpha, beta, in, out, trans] = static_cast<const sparse_product<T> &>(*this);
    const bool by_rows = out.prefers_rows();
    const int64_t i = by_rows ? id[0] : id[1], j = by_rows ? id[1] : id[0];
    T total = 0;
    a.for_each_entry_of(i, [&](int64_t, int64_t column, int64_t place) {
      total += a.values.template as<T>()[place] * in.get(in.template as<T>(), column, j);
    });
    T &result = out.template as<T>()[out.index(i, j)];
    result = times(alpha.get(), total) + (beta.get() == T(0) ? T(0) : times(beta.get(), result));
  }
};

// Adds each entry's term to the result, in no fixed order.
template <class T> struct scattered_product : sparse_product<T> {
  void operator()(sycl::id<2> id) const {
    const auto &[a, alpha, beta, in, out, trans] = static_cast<const sparse_product<T> &>(*this);
    a.for_each_entry_of(id[1], [&](int64_t row, int64_t column, int64_t place) {
      if (trans != transpose::N) std::swap(row, column);
      const T entry = a.values.template as<T>()[place];
      const T term = times(alpha.get(), (trans == transpose::C ? conjugated(entry) : entry) *
                                            in.get(in.template as<T>(), column, id[0]));
      auto *parts = reinterpret_cast<real_t<T> *>(out.template as<T>() + out.index(row, id[0]));
      atomic<real_t<T>>(parts[0]).fetch_add(std::real(term));
      if constexpr (is_complex_type<T>) atomic<real_t<T>>(parts[1]).fetch_add(term.imag());
    });
  }
};

// Each row waits for earlier ones, so one work-item takes them all.
template <class T> struct substitution {
  sparse_matrix a;
  factor<T> alpha;
  const T *in;
  T *out;
  bool is_lower, is_unit;

  void operator()() const {
    for (int64_t step = 0; step < a.rows; ++step) {
      const int64_t i = is_lower ? step : a.rows - 1 - step;
      T rest = times(alpha.get(), in[i]), diagonal = 0;
      a.for_each_entry_of(i, [&](int64_t, int64_t column, int64_t place) {
        if (column == i) diagonal += a.values.as<T>()[place];
        if (is_lower ? column < i : column > i) rest -= a.values.as<T>()[place] * out[column];
      });
      out[i] = is_unit ? rest : rest / diagonal;
    }
  }
};

// Rearranging is a counting sort by row, and then a sort of each row.
struct row_counter {
  sparse_matrix from;
  bool is_transposed;
  uint32_t *counts;

  void operator()(size_t part) const {
    from.for_each_entry_of(part, [&](int64_t row, int64_t column, int64_t) {
      atomic<uint32_t>(counts[is_transposed ? column : row]).fetch_add(1);
    });
  }
};

struct offset_scan {
  const uint32_t *counts;
  index_array offsets;
  int64_t rows;

  void operator()(sycl::nd_item<1> item) const {
    const int64_t lanes = item.get_local_range(0), share = rows / lanes + 1;
    const int64_t first = item.get_local_id(0) * share, end = std::min(first + share, rows + 1);
    int64_t offset = 0;
    for (int64_t row = first; row < end; ++row) offset += counts[row];
    offset = sycl::exclusive_scan_over_group(item.get_group(), offset, sycl::plus<>());
    for (int64_t row = first; row < end; offset += counts[row++]) offsets.set(row, offset);
  }
};

template <class T> struct entry_mover {
  sparse_matrix from, to;
  transpose how;
  index_array offsets;
  uint32_t *counts; // null to keep the order

  void operator()(size_t part) const {
    if (!counts && !to.is_coo) to.row_array.set(part + 1, from.row_array[part + 1]);
    if (!counts && !to.is_coo && part == 0) to.row_array.set(0, from.row_array[0]);
    from.for_each_entry_of(part, [&](int64_t row, int64_t column, int64_t place) {
      if (how != transpose::N) std::swap(row, column);
      const T value = from.values.as<T>()[place];
      if (counts) place = offsets[row] + --atomic<uint32_t>(counts[row]);
      if (to.is_coo) to.row_array.set(place, row);
      to.column_array.set(place, column);
      to.values.as<T>()[place] = how == transpose::C ? conjugated(value) : value;
    });
  }
};

// A heap sort needs neither memory nor recursion.
template <class T> struct row_sorter {
  sparse_matrix a;
  index_array offsets;

  void operator()(size_t row) const {
    const int64_t first = offsets[row];
    const auto column = [&](int64_t place) { return a.column_array[first + place]; };
    const auto swap = [&](int64_t one, int64_t other) {
      const int64_t moved = column(one);
      a.column_array.set(first + one, column(other));
      a.column_array.set(first + other, moved);
      std::swap(a.values.as<T>()[first + one], a.values.as<T>()[first + other]);
    };
    for (int64_t size = offsets[row + 1] - first, unheaped = size / 2; size > 1;) {
      if (unheaped > 0)
        --unheaped;
      else
        swap(0, --size);
      for (int64_t parent = unheaped, child = 0; (child = 2 * parent + 1) < size; parent = child) {
        if (child + 1 < size && column(child + 1) > column(child)) ++child;
        if (column(parent) >= column(child)) break;
        swap(parent, child);
      }
    }
  }
};

void move_entries(sequence &work, transpose how, const sparse_matrix &from, const sparse_matrix &to,
                  const index_array &offsets = {}, uint32_t *counts = nullptr) {
  work.submit([&](sycl::handler &group) {
    with_classic_type(from.type, [&]<class T>(T) {
      group.parallel_for(sycl::range<1>(from.parts()), entry_mover<T>{bound(group, from), bound(group, to),
                                                                      how, bound(group, offsets), counts});
    });
  });
}

void sort_rows(sequence &work, const sparse_matrix &a, const index_array &offsets) {
  work.submit([&](sycl::handler &group) {
    with_classic_type(a.type, [&]<class T>(T) {
      group.parallel_for(sycl::range<1>(a.rows), row_sorter<T>{bound(group, a), bound(group, offsets)});
    });
  });
}

void rearrange(sequence &work, transpose how, const sparse_matrix &from, const sparse_matrix &to) {
  const int64_t count_bytes = (to.rows + 1) * sizeof(uint32_t);
  const memory counts = work.temporary(count_bytes);
  const index_array offsets = to.is_coo ? index_array{work.temporary(2 * count_bytes)} : to.row_array;
  work.fill_with_zeros(counts, count_bytes);
  work.submit([&](sycl::handler &group) {
    group.parallel_for(sycl::range<1>(from.parts()),
                       row_counter{bound(group, from), how != transpose::N, counts.as<uint32_t>()});
  });
  work.submit([&](sycl::handler &group) {
    constexpr size_t lanes = 256;
    group.parallel_for(sycl::nd_range<1>(lanes, lanes),
                       offset_scan{counts.as<uint32_t>(), bound(group, offsets), to.rows});
  });
  move_entries(work, how, from, to, offsets, counts.as<uint32_t>());
  sort_rows(work, to, offsets);
}

// With room for the entries of `a`.
sparse_matrix temporary_like(sequence &work, sparse_matrix a, bool is_coo) {
  a.is_coo = is_coo;
  a.row_array = {work.temporary((is_coo ? a.count : a.rows + 1) * sizeof(int64))};
  a.column_array = {work.temporary(a.count * sizeof(int64))};
  a.values = work.temporary(a.count * size_of(a.type));
  return a;
}

sparse_matrix writable(sparse_matrix a) {
  a.row_array.is_written = a.column_array.is_written = a.values.is_written = true;
  return a;
}

} // namespace

void multiply_by_kernels(sequence &work, const sparse_matrix &a, const sparse_call &given) {
  const matrix &out = given.out;
  const bool scatters = a.is_coo || given.trans != transpose::N;
  if (scatters) product(work, one, corner(out, out.rows, 0), corner(out, 0, out.columns), given.beta, out);
  work.submit([&](sycl::handler &group) {
    with_classic_type(a.type, [&]<class T>(T) {
      const sparse_product<T> all{
          bound(group, a),        given.alpha.for_kernel<T>(), given.beta.for_kernel<T>(),
          bound(group, given.in), bound(group, out),           given.trans};
      if (scatters)
        group.parallel_for(sycl::range<2>(out.columns, a.parts()), scattered_product<T>{all});
      else
        group.parallel_for(out.prefers_rows() ? sycl::range<2>(out.rows, out.columns)
                                              : sycl::range<2>(out.columns, out.rows),
                           row_product<T>{all});
    });
  });
}

void solve_by_kernels(sequence &work, const sparse_matrix &a, const sparse_call &given) {
  sparse_matrix by_rows = a;
  if (a.is_coo || given.trans != transpose::N)
    rearrange(work, given.trans, a, by_rows = temporary_like(work, a, false));
  work.submit([&](sycl::handler &group) {
    with_classic_type(a.type, [&]<class T>(T) {
      group.single_task(substitution<T>{bound(group, by_rows), given.alpha.for_kernel<T>(),
                                        bound(group, given.in).as<T>(), bound(group, given.out).as<T>(),
                                        (given.triangle == uplo::lower) == (given.trans == transpose::N),
                                        given.unit == diag::unit});
    });
  });
}

void sort_entries(sequence &work, const sparse_matrix &a) {
  if (!a.is_coo) return sort_rows(work, writable(a), a.row_array);
  const sparse_matrix unsorted = temporary_like(work, a, true);
  move_entries(work, transpose::N, a, unsorted);
  rearrange(work, transpose::N, unsorted, writable(a));
}

void copy_entries(sequence &work, transpose how, const sparse_matrix &from, const sparse_matrix &to) {
  if (how == transpose::N && from.is_coo == to.is_coo && from.rows > 0)
    move_entries(work, how, from, writable(to));
  else
    rearrange(work, how, from, writable(to));
}

} // namespace falx::mkl
