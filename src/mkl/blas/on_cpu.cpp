// BLAS through CBLAS, whose functions take the parameters of the table's rows, in their order.
#include "mkl/blas/blas.hpp"
#include "mkl/gpu_library.hpp"
#include "mkl/host_library.hpp"

namespace falx::mkl {
namespace {

constexpr int column_major = 102;

struct complex_scalar {
  const scalar &number;
};

// The arguments of one member. Real scalars go by value, and complex ones by address.
template <class Real> class marshaller {
public:
  explicit marshaller(int64_t member) : member_(member) {}

  int operator()(auto number) const { return of_amd(number); }
  void *operator()(const matrix &array) const {
    return array.is_table ? array.as<void *>()[member_]
                          : array.data + member_ * array.stride * size_of(array.type);
  }
  Real operator()(const scalar &number) const { return number.resolved().as<Real>(); }
  const void *operator()(complex_scalar given) {
    return &(kept_[count_++] = given.number.resolved().template as<std::complex<Real>>());
  }

private:
  int64_t member_;
  std::complex<Real> kept_[2];
  int count_ = 0;
};

template <bool IsComplex> decltype(auto) as_scalar(const scalar &number) {
  if constexpr (IsComplex)
    return complex_scalar{number};
  else
    return number;
}

#define FALX_AS_scalar(name) as_scalar<IsComplex>(given.name)
#define FALX_AS_real(name) given.name
#define FALX_AS_size FALX_AS_real
#define FALX_AS_transpose FALX_AS_real
#define FALX_AS_uplo FALX_AS_real
#define FALX_AS_diag FALX_AS_real
#define FALX_AS_side FALX_AS_real
#define FALX_PASS_VALUE(type, name) , pass(FALX_AS_##type(name))
#define FALX_PASS_ARRAY(type, name, shape) , pass(given.name)
#define FALX_PASS_STEPPED(type, name, its_step, shape) , pass(given.name), pass(given.name.step)

template <class Real, bool IsComplex>
void call_member(const symbol &function, const call &given, int64_t member) {
  marshaller<Real> pass(member);
  // Each of these returns its result, and ignores the pointer to it.
  const auto in_level_1 = [&](int /*layout*/, auto... arguments) {
    if (given.result.type != element::none && !is_complex(given.result.type))
      *given.result.as<Real>() = function.call<Real>(arguments...);
    else
      function.call(arguments...);
  };
  const auto in_level_2 = [&](auto... arguments) { function.call(arguments...); };
  const auto in_level_3 = in_level_2, in_search = in_level_2;
#define FALX_CASE(name, level, types, forms, parameters, ...)                                                \
  case routine::name: return in_##level(column_major FALX_MKL_EACH(FALX_PASS, parameters));
  switch (given.which) { // NOLINTBEGIN(bugprone-branch-clone)
    FALX_MKL_BLAS(FALX_CASE)
  default: break;
  } // NOLINTEND(bugprone-branch-clone)
}

} // namespace

bool run_blas_on_cpu(sequence &work, call &given) {
  const library *cblas = library_for(work.backend(), domain::blas);
  // Releases of OpenBLAS disagree on what a scal by zero makes of a NaN.
  if (!cblas || !is_classic(given.in) || (given.which == routine::scal && given.alpha.is(0))) return false;
  // OpenBLAS 0.3.21's code for Cooper Lake, which Zen 5 gets too, adds the wrong elements at the end of such
  // a vector.
  if (given.which == routine::asum && given.in == element_of<std::complex<float>>) return false;
  std::string name = library_name_of(given);
  if (given.which == routine::dotu || given.which == routine::dotc) name += "_sub";
  const symbol function = cblas->find(name);
  if (!function) return false;

  const bool has_complex_scalars = is_complex(given.alpha.declared) || is_complex(given.beta.declared);
  auto *const run = real_of(given.out) == element::float32
                        ? (has_complex_scalars ? call_member<float, true> : call_member<float, false>)
                        : (has_complex_scalars ? call_member<double, true> : call_member<double, false>);
  work.submit([&](sycl::handler &group) {
    for_each_array(given, [&](matrix &each) { each = bound(group, each); });
    run_members_on_host(work, group, given.count, std::max({given.m, given.n, given.k}),
                        [=](int64_t member) { run(function, given, member); });
  });
  return true;
}

} // namespace falx::mkl
