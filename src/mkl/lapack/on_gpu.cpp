// LAPACK through cuSOLVER or hipSOLVER, and through the BLAS library for batches of small matrices. What
// those lack is composed of what they have.
#include "mkl/gpu_library.hpp"
#include "mkl/kernels/kernels.hpp"
#include "mkl/lapack/lapack.hpp"

namespace falx::mkl {
namespace {

template <class T> struct zero_finder {
  matrix a;
  int32 *infos;

  void operator()(size_t member) const {
    infos[member] = 0;
    for (int64_t i = std::min(a.rows, a.columns); i-- > 0;)
      if (a.member<T>(member)[a.index(i, i)] == T(0)) infos[member] = i + 1;
  }
};

void invoke_with(const symbol &function, const auto &...tuples) {
  std::apply([&](auto... each) { invoke(function, each...); }, std::tuple_cat(tuples...));
}

template <bool WithSize> auto workspace_arguments(void *workspace, int size) {
  if constexpr (WithSize)
    return std::tuple(workspace, size);
  else
    return std::tuple(workspace);
}

class solver {
public:
  solver(sequence &work, const library &lapack, const library &blas, element type)
      : work_(work), lapack_(lapack), blas_(blas), type_(type), numbers_(dialect_of(work.backend())) {}

  memory run(call g) {
    const matrix infos = work_.temporary(dimensions::vector(1), element::int32, g.count);
    const matrix long_pivots = g.ipiv, original = g.a;
    if (g.ipiv.type != element::none) g.ipiv = work_.temporary(g.ipiv, element::int32, g.count);
    if (g.which == routine::getrs || g.which == routine::getri) copy(work_, long_pivots, g.ipiv);
    const bool inverts = g.which == routine::getri;
    if (inverts) {
      matrix identity = g.b = work_.temporary(g.a, type_, g.count);
      identity.below = identity.above = 0;
      identity.has_unit_diagonal = true;
      assign(identity, g.b);
      g.which = routine::getrs;
      g.nrhs = g.n;
    }
    if (!run_as_batch(g, infos)) run_one_by_one(g, infos);
    if (g.which == routine::getrf) copy(work_, g.ipiv, long_pivots);
    if (inverts) {
      find_zeros_on_diagonal(original, infos);
      copy(work_, g.b, original);
    }
    return infos;
  }

private:
  void assign(const matrix &from, const matrix &to) { sum(work_, one, from, zero, to, to); }

  void find_zeros_on_diagonal(const matrix &a, const memory &infos) {
    work_.submit([&](sycl::handler &group) {
      with_classic_type(type_, [&]<class T>(T) {
        group.parallel_for(
            sycl::range<1>(a.count),
            zero_finder<T>{bound(group, a), reinterpret_cast<int32 *>(address_in(group, infos))});
      });
    });
  }

  // A matrix is its address and its leading dimension.
  auto spread(sycl::handler &group, const matrix &array) const {
    return std::tuple(address_in(group, array), numbers_(array.step));
  }
  auto spread(sycl::handler &group, const memory &array) const {
    return std::tuple(address_in(group, array));
  }
  auto spread(sycl::handler &, jobsvd wanted) const {
    return std::tuple(static_cast<signed char>(letter_of(wanted)));
  }
  auto spread(sycl::handler &, auto number) const { return std::tuple(numbers_(number)); }
  static memory only(const memory &array) { return array; }

  // `enqueue(stream, arguments...)`
  void submit(auto enqueue, const auto &...arguments) {
    work_.submit([&](sycl::handler &group) {
      run_on_gpu(work_, group,
                 [enqueue, all = std::tuple_cat(spread(group, arguments)...)](gpu_stream &stream) {
                   std::apply([&](auto... each) { enqueue(stream, each...); }, all);
                 });
    });
  }

  // NAME_bufferSize takes the arguments `measured`. NAME takes `first`, the workspace and its size, and
  // `last`.
  template <bool TakesSize = true>
  void with_workspace(const char *name, const auto &measured, const auto &first, const auto &...last) {
    work_.submit([&](sycl::handler &group) {
      const auto spread_all = [&](const auto &...each) { return std::tuple_cat(spread(group, each)...); };
      run_on_gpu(work_, group,
                 [function = lapack_.find(typed(type_, name)),
                  measure = lapack_.find(typed(type_, name) + "_bufferSize"), bytes = size_of(type_),
                  asked = std::apply(spread_all, measured), before = std::apply(spread_all, first),
                  after = spread_all(last...)](gpu_stream &stream) {
                   const std::tuple handle(stream.handle(domain::lapack));
                   int size = 0;
                   invoke_with(measure, handle, asked, std::tuple(&size));
                   invoke_with(function, handle, before,
                               workspace_arguments<TakesSize>(stream.workspace(size * bytes), size), after);
                 });
    });
  }

  // For a routine whose functions take the same arguments.
  void run_with_workspace(const char *name, const memory &info, const auto &...arguments) {
    with_workspace(name, std::tie(arguments...), std::tie(arguments...), info);
  }

  // Above this order, one problem after another is faster.
  static constexpr int64_t largest_in_batch = 512;

  bool run_as_batch(const call &g, const memory &infos) {
    if (g.count == 1 || std::max(g.m, g.n) > largest_in_batch) return false;
    const auto table = [&](const matrix &batch) { return as_table(work_, batch); };
    const symbol function = blas_.find(typed(type_, name_of(g.which)) + "Batched");
    const int count = numbers_(g.count);
    // These report a bad argument through a pointer to the host's memory.
    const auto with_host_info = [=](gpu_stream &stream, auto... each) {
      int unused = 0;
      invoke(function, stream.blas_handle(false), each..., &unused, count);
    };
    if (g.which == routine::getrf && g.m == g.n) {
      submit([=](gpu_stream &stream,
                 auto... each) { invoke(function, stream.blas_handle(false), each..., count); },
             g.n, table(g.a), only(g.ipiv), infos);
    } else if (g.which == routine::getrs) {
      submit(with_host_info, g.trans, g.n, g.nrhs, table(g.a), only(g.ipiv), table(g.b));
    } else if (g.which == routine::geqrf) {
      submit(with_host_info, g.m, g.n, table(g.a), only(table(g.tau)));
    } else if (g.which == routine::gels && g.trans == transpose::N && g.m > g.n) {
      submit(
          [=](gpu_stream &stream, void *reported, auto... each) {
            int unused = 0;
            invoke(function, stream.blas_handle(false), each..., &unused, reported, count);
          },
          infos, g.trans, g.m, g.n, g.nrhs, table(g.a), table(g.b));
    } else if (g.which == routine::potrf) {
      // It works in the other triangle.
      const matrix spare = copy_of(work_, g.a);
      submit(
          [=, factorise = lapack_.find(typed(type_, "potrfBatched"))](gpu_stream &stream, auto... each) {
            invoke(factorise, stream.handle(domain::lapack), each..., count);
          },
          g.upper_lower, g.n, table(spare), infos);
      copy(work_, spare, g.a);
    } else {
      return false;
    }
    return true;
  }

  void run_one_by_one(const call &batch, const memory &infos) {
    std::vector<std::vector<std::byte *>> tables;
    for_each_array(batch, [&](const matrix &each) {
      tables.emplace_back(each.is_table ? batch.count : 0);
      if (each.is_table) work_.read(tables.back().data(), each, batch.count * sizeof(void *));
    });
    for (int64_t member = 0; member < batch.count; ++member) {
      call g = batch;
      for_each_array(g, [&, table = tables.begin()](matrix &each) mutable {
        each.origin = each.is_table ? 0 : member * each.stride * size_of(each.type);
        if (each.is_table) each.data = (*table)[member];
        each.is_table = false;
        each.count = 1;
        ++table;
      });
      run_one(g, {.data = infos.data + member * sizeof(int32)});
    }
  }

  void run_one(const call &g, const memory &info) {
    switch (g.which) {
    case routine::getrf:
      return with_workspace<false>("getrf", std::tie(g.m, g.n, g.a), std::tie(g.m, g.n, g.a), only(g.ipiv),
                                   info);
    case routine::getrs:
      return submit(
          [function = lapack_.find(typed(type_, "getrs"))](gpu_stream &stream, auto... each) {
            invoke(function, stream.handle(domain::lapack), each...);
          },
          g.trans, g.n, g.nrhs, g.a, only(g.ipiv), g.b, info);
    case routine::potrf: return run_with_workspace("potrf", info, g.upper_lower, g.n, g.a);
    case routine::geqrf: return factorise_qr(g.a, g.tau, info);
    case routine::gels: return solve_least_squares(g, info);
    case routine::gesvd: return decompose(g, info);
    default: return run_with_workspace(name_of(g.which), info, g.jobz, g.upper_lower, g.n, g.a, only(g.w));
    }
  }

  void factorise_qr(const matrix &a, const memory &tau, const memory &info) {
    with_workspace("geqrf", std::tie(a.rows, a.columns, a), std::tie(a.rows, a.columns, a, tau), info);
  }

  // The library takes no matrix with fewer rows than columns.
  matrix tall_form_of(const matrix &a) {
    if (a.rows >= a.columns) return a;
    const matrix tall = work_.temporary(transposed(a), type_, 1);
    assign(adjoint(a), tall);
    return tall;
  }

  void solve_least_squares(const call &g, const memory &info) {
    const int64_t rank = g.least();
    const matrix tall = tall_form_of(g.a), top = corner(g.b, rank, g.nrhs);
    const memory tau = work_.temporary(rank * size_of(type_));
    factorise_qr(tall, tau, info);
    const auto apply_q = [&](transpose how) {
      run_with_workspace(is_complex(type_) ? "unmqr" : "ormqr", info, side::left, how, tall.rows, g.nrhs,
                         rank, tall, tau, g.b);
    };
    if ((g.trans == transpose::N) == (g.m >= g.n)) {
      apply_q(is_complex(type_) ? transpose::C : transpose::T);
      solve_triangle(work_, uplo::upper, transpose::N, tall, top);
    } else {
      solve_triangle(work_, uplo::upper, transpose::C, tall, top);
      matrix bottom = corner(g.b, tall.rows - rank, g.nrhs);
      bottom.offset = rank;
      product(work_, one, corner(bottom, bottom.rows, 0), corner(bottom, 0, g.nrhs), zero, bottom);
      apply_q(transpose::N);
    }
    find_zeros_on_diagonal(tall, info);
    if (g.m < g.n) assign(adjoint(tall), g.a);
  }

  void decompose(const call &g, const memory &info) {
    const bool is_tall = g.m >= g.n;
    const matrix tall = tall_form_of(g.a);
    const auto apart = [](jobsvd wanted) { return wanted == jobsvd::vectorsina ? jobsvd::somevec : wanted; };
    const jobsvd of_left = apart(is_tall ? g.jobu : g.jobvt), of_right = apart(is_tall ? g.jobvt : g.jobu);
    const auto room_for = [&](jobsvd wanted, int64_t length) {
      return work_.temporary(
          dimensions::general(length, g.singular_vectors(wanted, length, transpose::N).columns), type_, 1);
    };
    const matrix left = room_for(of_left, tall.rows), right = room_for(of_right, tall.columns);
    with_workspace("gesvd", std::tie(tall.rows, tall.columns),
                   std::tuple(of_left, of_right, tall.rows, tall.columns, tall, only(g.s), left, right),
                   work_.temporary(tall.columns * sizeof(double)), info);
    assign(is_tall ? left : adjoint(right), g.jobu == jobsvd::vectorsina ? corner(g.a, g.m, g.least()) : g.u);
    assign(is_tall ? right : adjoint(left),
           g.jobvt == jobsvd::vectorsina ? corner(g.a, g.least(), g.n) : g.vt);
  }

  sequence &work_;
  const library &lapack_, &blas_;
  element type_;
  const dialect &numbers_;
};

} // namespace

std::optional<memory> run_lapack_on_gpu(sequence &work, const call &given) {
  const library *lapack = library_for(work.backend(), domain::lapack);
  const library *blas = library_for(work.backend(), domain::blas);
  if (!lapack || !blas) return std::nullopt;
  return solver(work, *lapack, *blas, given.in).run(given);
}

} // namespace falx::mkl
