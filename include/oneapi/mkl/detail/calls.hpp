// Turns arguments into plain data for libfalx_mkl, and its failures into exceptions.
#pragma once

#include <oneapi/mkl/detail/boundary.hpp>

namespace oneapi::mkl {
namespace detail {

template <class T> argument holding(argument::holding kind, const T &object, element type) {
  argument result{{}, kind, type};
  std::memcpy(result.words, static_cast<const void *>(&object), sizeof object); // NOLINT(bugprone-sizeof-*)
  return result;
}

template <class T, FALX_REQUIRES(std::is_integral_v<T> || std::is_enum_v<T>)> argument pack(T number) {
  return {{static_cast<std::uint64_t>(number)}, argument::holding::value, element::int64};
}
template <class T> argument pack(T *pointer) {
  return holding(argument::holding::pointer, pointer, element_of<std::remove_const_t<T>>);
}
template <class T, int D, class Allocator> argument pack(const sycl::buffer<T, D, Allocator> &buffer) {
  return holding<raw_handle>(argument::holding::buffer, internals::state(buffer),
                             element_of<std::remove_const_t<T>>);
}
inline argument pack(const argument &packed) { return packed; }

inline submission submit_to(const sycl::queue &queue, const events &dependencies) {
  return {internals::state(queue), sycl::detail::span_of(dependencies)};
}

template <class Failure = failure> [[noreturn, gnu::cold, gnu::noinline]] void raise(const Failure &failed) {
#if __cpp_exceptions
  if (std::strcmp(failed.domain, "lapack") == 0) {
    if (failed.kind == problem::invalid_argument)
      throw lapack::invalid_argument(failed.function, failed.text, failed.info);
    if (failed.kind == problem::computation_error)
      throw lapack::computation_error(failed.function, failed.text, failed.info);
  }
  if (failed.kind == problem::batch_error) {
    std::vector<std::exception_ptr> each;
    each.reserve(failed.info);
    for (std::int64_t index = 0; index < failed.info; ++index)
      each.push_back(std::make_exception_ptr(lapack::computation_error(
          failed.function, "info is " + std::to_string(failed.infos[index]), failed.infos[index])));
    throw lapack::batch_error(failed.function, failed.text, failed.info,
                              {failed.ids, failed.ids + failed.info}, std::move(each));
  }
#define FALX_MKL_THROW(name)                                                                                 \
  if (failed.kind == problem::name) throw name(failed.domain, failed.function, failed.text);
  FALX_MKL_EXCEPTIONS(FALX_MKL_THROW)
#undef FALX_MKL_THROW
  if (failed.kind != problem::of_sycl) throw exception(failed.domain, failed.function, failed.text);
#endif
  sycl::detail::raise(sycl::detail::falx_failure_make(
      failed.code, exception(failed.domain, failed.function, failed.text).what(), {}));
}

[[noreturn]] inline void refuse(const char *domain, const char *function, const std::string &text,
                                problem kind = problem::invalid_argument) {
  raise(failure{kind, sycl::errc::invalid, domain, function, text.c_str(), 0, nullptr, nullptr});
}

inline sycl::detail::counted object_in(const outcome &result) {
  if (result.failed) raise(*result.failed);
  return sycl::detail::counted(result.object);
}
inline sycl::event event_in(const outcome &result) { return internals::make<sycl::event>(object_in(result)); }

} // namespace detail

// A scalar parameter. USM is read after the call's dependencies, and other memory during the call.
template <class T> class value_or_pointer {
  using real = detail::real_t<T>;
  template <class U>
  static constexpr bool is_real = !std::is_same_v<T, real> && std::is_convertible_v<U, real>;

public:
  template <class U, FALX_REQUIRES(std::is_convertible_v<U, T> || is_real<U>)> value_or_pointer(U value) {
    using stored = std::conditional_t<is_real<U>, real, T>;
    packed_ = detail::holding<stored>(detail::argument::holding::value, static_cast<stored>(value),
                                      detail::element_of<stored>);
  }
  template <class U, FALX_REQUIRES(std::is_same_v<U, T> || std::is_same_v<U, real>)>
  value_or_pointer(const U *pointer) : packed_(detail::pack(pointer)) {}
  value_or_pointer(real real_part, real imaginary_part) : value_or_pointer(T(real_part, imaginary_part)) {}

  operator detail::argument() const { return packed_; }

private:
  detail::argument packed_;
};

} // namespace oneapi::mkl
