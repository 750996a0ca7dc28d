// LAPACK through its Fortran interface. For a device other than the CPU, the arrays go to the host and back.
#include "mkl/host_library.hpp"
#include "mkl/kernels/kernels.hpp"
#include "mkl/lapack/lapack.hpp"
#include "mkl/libraries.hpp"

namespace falx::mkl {
namespace {

class fortran_call {
public:
  fortran_call(const symbol &function, const call &given, int64_t member)
      : function_(function), given_(given), member_(member) {}

  int run() const {
    const call &g = given_;
    const int m = g.m, n = g.n, nrhs = g.nrhs, lda = g.a.step, ldb = g.b.step;
    const char trans = "NTC"[static_cast<int>(g.trans)], triangle = "UL"[static_cast<int>(g.upper_lower)];
    const char jobz = "NV"[static_cast<int>(g.jobz)];
    void *a = at(g.a), *b = at(g.b);
    auto *long_pivots = static_cast<int64_t *>(at(g.ipiv));
    std::vector<int> pivots(long_pivots, long_pivots + g.ipiv.rows);
    std::vector<int> integers(g.w.is_empty() ? 0 : 3 + 5 * g.n);
    switch (g.which) {
    case routine::getrf: {
      const int info = invoke(m, n, a, lda, pivots.data());
      std::ranges::copy(pivots, long_pivots);
      return info;
    }
    case routine::getrs: return invoke(trans, n, nrhs, a, lda, pivots.data(), b, ldb);
    case routine::potrf: return invoke(triangle, n, a, lda);
    case routine::getri: return with_workspace(std::tuple(n, a, lda, pivots.data()));
    case routine::geqrf: return with_workspace(std::tuple(m, n, a, lda, at(g.tau)));
    case routine::gels: return with_workspace(std::tuple(trans, m, n, nrhs, a, lda, b, ldb));
    case routine::syevd:
      return with_workspace(std::tuple(jobz, triangle, n, a, lda, at(g.w)), integers.data(),
                            int(integers.size()));
    case routine::heevd: {
      std::vector<double> reals(1 + 5 * g.n + (g.jobz == job::vec ? 2 * g.n * g.n : 0));
      return with_workspace(std::tuple(jobz, triangle, n, a, lda, at(g.w)), reals.data(), int(reals.size()),
                            integers.data(), int(integers.size()));
    }
    default: break;
    }
    const std::tuple first(letter_of(g.jobu), letter_of(g.jobvt), m, n, a, lda, at(g.s), at(g.u),
                           int(g.u.step), at(g.vt), int(g.vt.step));
    std::vector<double> reals(5 * g.least());
    return is_complex(g.in) ? with_workspace(first, reals.data()) : with_workspace(first);
  }

private:
  void *at(const matrix &array) const {
    if (array.is_empty()) return nullptr;
    return array.is_table ? array.as<void *>()[member_]
                          : array.data + member_ * array.stride * size_of(array.type);
  }

  static const void *address_of(const auto &value) { return &value; }
  static const void *address_of(auto *pointer) { return pointer; }

  // The lengths of up to two strings come last.
  int invoke(const auto &...arguments) const {
    int info = 0;
    function_.call(address_of(arguments)..., &info, size_t{1}, size_t{1});
    return info;
  }

  // The workspace and its size come after `first`.
  int with_workspace(const auto &first, auto... rest) const {
    const auto with = [&](void *workspace, int size) {
      return std::apply([&](const auto &...each) { return invoke(each..., workspace, size, rest...); },
                        first);
    };
    complex64 answer;
    with(&answer, -1);
    // A float may have been rounded down.
    const double size =
        std::min(scalar::load(&answer, given_.in).real() * (1 + 0x1p-20) + 1, double{INT32_MAX});
    std::vector<std::byte> workspace(static_cast<int64_t>(size) * size_of(given_.in));
    return with(workspace.data(), static_cast<int>(size));
  }

  const symbol &function_;
  const call &given_;
  int64_t member_;
};

} // namespace

memory run_lapack_on_host(sequence &work, const call &given) {
  const library *lapack = library_for(backend_kind::native_cpu, domain::lapack);
  const symbol function =
      lapack ? lapack->find(concat(letter_of(given.in), name_of(given.which), '_')) : symbol();
  if (!function)
    throw routine_error(problem::unimplemented,
                        "no LAPACK library is installed. " +
                            describe_provision(work.backend(), domain::lapack).advice);
  call near = given;
  if (!work.is_on_cpu())
    for_each_array(near, [&](matrix &each) { each = copy_of(work, each, sycl::usm::alloc::host); });
  const memory infos = work.temporary(given.count * sizeof(int32), sycl::usm::alloc::host);
  work.submit([&](sycl::handler &group) {
    for_each_array(near, [&](matrix &each) { each = bound(group, each); });
    run_members_on_host(
        work, group, given.count, std::max({given.m, given.n, given.nrhs}),
        [=](int64_t member) { infos.as<int32>()[member] = fortran_call(function, near, member).run(); });
  });
  if (work.is_on_cpu()) return infos;
  std::vector<const matrix *> copies;
  for_each_array(near, [&](const matrix &each) { copies.push_back(&each); });
  for_each_array(given, [&, next = copies.begin()](const matrix &each) mutable {
    if (const matrix *computed = *next++; each.is_written) copy(work, *computed, each);
  });
  return infos;
}

} // namespace falx::mkl
