// The plain data that passes between a program and libfalx_mkl. It grows by the rules of
// <sycl/detail/boundary.hpp>.
#pragma once

#include <oneapi/mkl/exceptions.hpp>
#include <oneapi/mkl/types.hpp>

namespace oneapi::mkl::detail {

using sycl::detail::internals;
using sycl::detail::raw_handle;
using events = std::vector<sycl::event>;

#define FALX_MKL_ELEMENTS(X)                                                                                 \
  X(float32, float)                                                                                          \
  X(float64, double)                                                                                         \
  X(complex32, std::complex<float>)                                                                          \
  X(complex64, std::complex<double>)                                                                         \
  X(float16, sycl::half)                                                                                     \
  X(brain16, bfloat16) X(int8, std::int8_t) X(int32, std::int32_t) X(int64, std::int64_t)

#define FALX_MKL_ENUMERATOR(name, ...) name,
enum class element : std::uint32_t { none, FALX_MKL_ELEMENTS(FALX_MKL_ENUMERATOR) };

template <class T> inline constexpr element element_of = element::none;
template <> inline constexpr element element_of<long long> = element::int64;
#define FALX_MKL_ELEMENT(name, type)                                                                         \
  using name = type;                                                                                         \
  template <> inline constexpr element element_of<type> = element::name;
FALX_MKL_ELEMENTS(FALX_MKL_ELEMENT)
#undef FALX_MKL_ELEMENT

template <class T> struct real_part {
  using type = T;
};
template <class T> struct real_part<std::complex<T>> {
  using type = T;
};
template <class T> using real_t = typename real_part<T>::type;

struct argument {
  enum class holding : std::uint32_t { nothing, value, pointer, buffer };

  std::uint64_t words[2]; // the value's bytes, the pointer, or the buffer's raw_handle
  holding holds;
  element type; // of a scalar, or of an array's elements
};

struct submission {
  raw_handle queue;
  sycl::detail::handle_span dependencies;
};

enum class batching : std::uint32_t { single, strided, grouped };

// A call of BLAS or LAPACK. The arguments are those of the routine's row in its table, and then the batch's
// size, or the count and sizes of its groups.
struct request {
  std::size_t size;
  submission where;
  const argument *arguments;
  std::uint64_t option; // a compute_mode or an index_base
  element in, out;
  batching form;
  std::uint32_t is_row_major;
};

enum class problem : std::uint32_t { of_sycl, other, FALX_MKL_EXCEPTIONS(FALX_ENUMERATOR) };

// It lasts until the thread's next failure.
struct failure {
  problem kind;
  sycl::errc code; // of a sycl::exception
  const char *domain, *function, *text;
  std::int64_t info;               // of LAPACK
  const std::int64_t *ids, *infos; // of a batch_error, which has `info` of each
};

struct [[nodiscard]] outcome {
  raw_handle object; // the event, unless the function says otherwise
  const failure *failed;
};

} // namespace oneapi::mkl::detail
