// One call of a BLAS or LAPACK routine with random arguments, made from its row in the table.
#pragma once

#include "arrays.hpp"
#include "mkl/shapes.hpp"

#include <oneapi/mkl/detail/overloads.hpp>

#include <list>

using falx::mkl::shape;
using mkl::detail::batching;

// The matrices of a batch, stored as BLAS defines it.
class operand : public test_array, public shape {
public:
  int64_t step = 1, stride = 0, member = 0;
  bool is_row_major = false;

  // Of `member`, with the elements that the shape implies.
  operator dense() const;
  // Of those that it stores.
  void assign(const dense &from);
  bool holds(int64_t i, int64_t j) const { return i - j <= below && j - i <= above; }
  int64_t place(int64_t i, int64_t j) const;
  std::vector<void *> members(sycl::queue &queue, int64_t count);
};

struct factor {
  number value;
  operator number() const { return value; }
};

class trial : public falx::mkl::dimensions {
public:
  trial(sycl::queue &queue, dice &random, element in, element out, batching form, bool is_row_major);

  sycl::queue &queue;
  dice &random;
  element in, out;
  batching form;
  bool is_row_major;
  int64_t count;
  factor alpha, beta;
  operand a, b, c, x, y, result, param, ipiv, tau, s, u, vt, w;
  sycl::event done;

  std::vector<operand *> operands();
  std::string describe() const;

  // The setting up, by the types of the table's parameters.
  void choose_scalar(factor &number) { choose(number, out); }
  void choose_real(factor &number) { choose(number, real_of(out)); }
  void fill(operand &array, const std::string &role, const shape &sizes, bool has_step);

  // Memory that lasts as long as the trial: plain, or of that kind of USM.
  template <class T> T *keep(const std::vector<T> &values, sycl::usm::alloc kind) {
    return static_cast<T *>(keep(values.data(), values.size() * sizeof(T), kind));
  }

private:
  void choose(factor &number, element type);
  void *keep(const void *bytes, size_t size, sycl::usm::alloc kind);

  std::list<std::shared_ptr<void>> kept_;
};

// Turns a trial's values into arguments for one overload. A grouped call has two groups, with equal
// parameters.
template <class Memory, class In, class Out, class Scalar> struct arguments {
  static constexpr bool is_grouped = std::is_same_v<Memory, mkl::detail::groups>;
  using kind = sycl::usm::alloc;

  trial &t;

  template <class T> auto plain(T value) const {
    if constexpr (is_grouped)
      return t.keep(std::vector(2, value), t.random.one_of({kind::unknown, kind::shared}));
    else
      return value;
  }
  template <class T> auto factor_of(number value) const {
    const auto pointer = [&] {
      return t.keep(std::vector(2, narrowed<T>(value)), t.random.one_of({kind::unknown, kind::device}));
    };
    if constexpr (is_grouped)
      return pointer();
    else
      return t.random.below(3) ? mkl::value_or_pointer<T>(narrowed<T>(value)) : pointer();
  }
  template <class T> decltype(auto) array(operand &given) const {
    if constexpr (is_grouped)
      return reinterpret_cast<T **>(
          t.keep(given.members(t.queue, t.count), t.random.one_of({kind::unknown, kind::device})));
    else if constexpr (std::is_same_v<Memory, mkl::detail::usm>)
      return given.usm<T>(t.queue);
    else
      return given.buffer<T>();
  }

#define PLAIN(name)                                                                                          \
  template <class T> auto name(T value) const { return plain(value); }
  PLAIN(size);
  PLAIN(transpose);
  PLAIN(uplo);
  PLAIN(diag);
  PLAIN(side);
  PLAIN(job);
  PLAIN(jobsvd);
#undef PLAIN
  auto scalar(factor given) const { return factor_of<Scalar>(given); }
  auto real(factor given) const { return factor_of<mkl::detail::real_t<Scalar>>(given); }
  decltype(auto) in(operand &given) const { return array<In>(given); }
  decltype(auto) out(operand &given) const { return array<Out>(given); }
  decltype(auto) real_out(operand &given) const { return array<mkl::detail::real_t<Out>>(given); }
  decltype(auto) indices(operand &given) const { return array<int64_t>(given); }
  decltype(auto) indices_in(operand &given) const { return array<int64_t>(given); }
  const int64_t *group_sizes() const { return t.keep(std::vector<int64_t>{1, t.count - 1}, kind::unknown); }
};

// A buffer's overload returns nothing.
inline void operator,(const sycl::event &done, trial &t) { t.done = done; }

// One overload of a routine.
struct overload {
  const char *name;
  element in, out;
  batching form;
  bool has_buffers;
  void (*call)(trial &);
};

// clang-format off
#define ARGUMENT_VALUE(type, name) , with.type(t.name)
#define ARGUMENT_ARRAY(type, name, shape) , with.type(t.name)
#define ARGUMENT_STEPPED(type, name, its_step, shape) , with.type(t.name), with.size(t.name.step)
#define STRIDED_VALUE ARGUMENT_VALUE
#define STRIDED_ARRAY(type, name, shape) , with.type(t.name), t.name.stride
#define STRIDED_STEPPED(type, name, its_step, shape) , with.type(t.name), t.name.step, t.name.stride

// Each file defines CALL(function, arguments...). Buffers are tried with the types of single precision.
#define OVERLOAD(In, Out, Scalar, name, function, memory, form, ...) \
  {#name, element::In, element::Out, batching::form, std::is_same_v<mkl::detail::memory, mkl::detail::buffers>, \
   [](trial &t) { \
     const arguments<mkl::detail::memory, mkl::detail::In, mkl::detail::Out, mkl::detail::Scalar> with{t}; \
     CALL(function, t.queue __VA_ARGS__); \
   }},
#define WITH_BUFFERS(In, Out, ...) WITH_BUFFERS_##Out(In, Out, __VA_ARGS__)
#define WITH_BUFFERS_float32 OVERLOAD
#define WITH_BUFFERS_complex32 OVERLOAD
#define WITH_BUFFERS_float64(...)
#define WITH_BUFFERS_complex64(...)
#define WITH_BUFFERS_float16(...)
#define WITH_BUFFERS_brain16(...)
#define WITH_BUFFERS_int32(...)
#define OVERLOADS(name, level, types, forms, list, ...) \
  FALX_MKL_##types(OVERLOAD, name, name, usm, single, FALX_MKL_EACH(ARGUMENT, list)) \
  FALX_MKL_##types(WITH_BUFFERS, name, name, buffers, single, FALX_MKL_EACH(ARGUMENT, list)) \
  OVERLOADS_##forms(name, types, list)
#define OVERLOADS_alone(...)
#define OVERLOADS_batches(name, types, list) \
  FALX_MKL_##types(OVERLOAD, name, name##_batch, usm, strided, FALX_MKL_EACH(STRIDED, list), t.count) \
  FALX_MKL_##types(WITH_BUFFERS, name, name##_batch, buffers, strided, FALX_MKL_EACH(STRIDED, list), t.count) \
  FALX_MKL_##types(OVERLOAD, name, name##_batch, groups, grouped, FALX_MKL_EACH(ARGUMENT, list), 2, with.group_sizes())

// In a class derived from `trial`: gives the parameters of the routine `which` their values.
#define SET_UP_VALUE(type, name) SET_UP_##type(name)
#define SET_UP_scalar(name) choose_scalar(name);
#define SET_UP_real(name) choose_real(name);
#define SET_UP_size(name) name = chosen.name;
#define SET_UP_transpose SET_UP_size
#define SET_UP_uplo SET_UP_size
#define SET_UP_diag SET_UP_size
#define SET_UP_side SET_UP_size
#define SET_UP_job SET_UP_size
#define SET_UP_jobsvd SET_UP_size
#define SET_UP_ARRAY(type, name, shape) fill(name, #type, shape, false);
#define SET_UP_STEPPED(type, name, step, shape) fill(name, #type, shape, true);
#define SET_UP(name, level, types, forms, list, ...) if (which == #name) { FALX_MKL_EACH(SET_UP, list) }
// clang-format on

// Odd sizes, and sometimes none.
falx::mkl::dimensions choose_dimensions(dice &random);

#define TEST_EACH_TYPE(suite, run)                                                                           \
  TEST_P(suite, floats) { run(queue, {element::float32}); }                                                  \
  TEST_P(suite, doubles) { run(queue, {element::float64}); }                                                 \
  TEST_P(suite, complex_floats) { run(queue, {element::complex32}); }                                        \
  TEST_P(suite, complex_doubles) { run(queue, {element::complex64}); }
