// Declares the overloads of a row of routines.hpp. Each set of element types has an inline namespace for USM,
// one for buffers and one for groups, in which `falx_signature` has the parameters' types:
//
//   inline namespace usm_float32_float32 {
//   template <...> sycl::event scal(sycl::queue &queue, falx_signature::size n, falx_signature::scalar alpha,
//   ...
//
// They are templates so that only those in use are compiled.
#pragma once

#include <oneapi/mkl/detail/calls.hpp>
#include <oneapi/mkl/detail/routines.hpp>

namespace oneapi::mkl::detail {

#pragma GCC visibility push(default)
#define FALX_MKL_ENTRY(name, ...) extern "C" outcome falx_mkl_##name(const request *call);
FALX_MKL_BLAS(FALX_MKL_ENTRY)
FALX_MKL_LAPACK(FALX_MKL_ENTRY)
#undef FALX_MKL_ENTRY
#pragma GCC visibility pop

struct usm {
  template <class T> using number = T;
  template <class T> using factor = value_or_pointer<T>;
  template <class T> using array = T *;
};
struct buffers : usm {
  template <class T> using array = sycl::buffer<std::remove_const_t<T>> &;
};
struct groups {
  template <class T> using number = const T *;
  template <class T> using factor = const T *;
  template <class T> using array = T *const *;
};

template <class Memory, class In, class Out, class Scalar, layout Layout> struct signature {
  using size = typename Memory::template number<std::int64_t>;
  using transpose = typename Memory::template number<mkl::transpose>;
  using uplo = typename Memory::template number<mkl::uplo>;
  using diag = typename Memory::template number<mkl::diag>;
  using side = typename Memory::template number<mkl::side>;
  using job = typename Memory::template number<mkl::job>;
  using jobsvd = typename Memory::template number<mkl::jobsvd>;
  using scalar = typename Memory::template factor<Scalar>;
  using real = typename Memory::template factor<real_t<Scalar>>;
  using in = typename Memory::template array<const In>;
  using out = typename Memory::template array<Out>;
  using real_out = typename Memory::template array<real_t<Out>>;
  using indices = typename Memory::template array<std::int64_t>;
  using indices_in = typename Memory::template array<const std::int64_t>;
  using scratchpad = std::conditional_t<std::is_same_v<Memory, buffers>, out, Out *>;

  template <class Option, class... Arguments>
  static sycl::event call(outcome (*routine)(const request *), batching form, const sycl::queue &queue,
                          const events &dependencies, Option option, const Arguments &...given) {
    const argument arguments[] = {pack(given)...};
    const request all{sizeof all,     submit_to(queue, dependencies),
                      arguments,      static_cast<std::uint64_t>(option),
                      element_of<In>, element_of<Out>,
                      form,           Layout == layout::row_major};
    return event_in(routine(&all));
  }
};

} // namespace oneapi::mkl::detail

// clang-format off
#define FALX_MKL_PARAMETER_VALUE(type, name) , falx_signature::type name
#define FALX_MKL_PARAMETER_ARRAY(type, name, shape) , falx_signature::type name
#define FALX_MKL_PARAMETER_STEPPED(type, name, step, shape) , falx_signature::type name, falx_signature::size step
#define FALX_MKL_ARGUMENT_VALUE(type, name) , name
#define FALX_MKL_ARGUMENT_ARRAY(type, name, shape) , name
#define FALX_MKL_ARGUMENT_STEPPED(type, name, step, shape) , name, step
#define FALX_MKL_STRIDED_PARAMETER_VALUE FALX_MKL_PARAMETER_VALUE
#define FALX_MKL_STRIDED_PARAMETER_ARRAY(type, name, shape) , falx_signature::type name, std::int64_t stride_##name
#define FALX_MKL_STRIDED_PARAMETER_STEPPED(type, name, step, shape) \
  , falx_signature::type name, std::int64_t step, std::int64_t stride_##name
#define FALX_MKL_STRIDED_ARGUMENT_VALUE FALX_MKL_ARGUMENT_VALUE
#define FALX_MKL_STRIDED_ARGUMENT_ARRAY(type, name, shape) , name, stride_##name
#define FALX_MKL_STRIDED_ARGUMENT_STEPPED(type, name, step, shape) , name, step, stride_##name

// For a namespace in which `falx_layout` is the layout.
#define FALX_MKL_OVERLOADS(name, level, types, forms, list, ...) \
  FALX_MKL_##types(FALX_MKL_WITH_MEMORIES, level, name, name, single, \
                   (FALX_MKL_EACH(FALX_MKL_PARAMETER, list)), (FALX_MKL_EACH(FALX_MKL_ARGUMENT, list))) \
  FALX_MKL_FORMS_##forms(name, level, types, list)
#define FALX_MKL_FORMS_alone(...)
#define FALX_MKL_FORMS_batches(name, level, types, list) \
  FALX_MKL_##types(FALX_MKL_WITH_MEMORIES, level, name##_batch, name, strided, \
                   (FALX_MKL_EACH(FALX_MKL_STRIDED_PARAMETER, list), std::int64_t batch_size), \
                   (FALX_MKL_EACH(FALX_MKL_STRIDED_ARGUMENT, list), batch_size)) \
  FALX_MKL_##types(FALX_MKL_WITH_GROUPS, level, name##_batch, name, grouped, \
                   (FALX_MKL_EACH(FALX_MKL_PARAMETER, list), std::int64_t group_count, const std::int64_t *group_size), \
                   (FALX_MKL_EACH(FALX_MKL_ARGUMENT, list), group_count, group_size))

#define FALX_MKL_WITH_MEMORIES(...) FALX_MKL_IN_NAMESPACE(usm, __VA_ARGS__) FALX_MKL_IN_NAMESPACE(buffers, __VA_ARGS__)
#define FALX_MKL_WITH_GROUPS(...) FALX_MKL_IN_NAMESPACE(groups, __VA_ARGS__)
#define FALX_MKL_IN_NAMESPACE(memory, In, Out, Scalar, level, ...) \
  inline namespace memory##_##In##_##Out { \
  using falx_signature = detail::signature<detail::memory, detail::In, detail::Out, detail::Scalar, falx_layout>; \
  FALX_MKL_AT_##level(FALX_MKL_FOR_##memory, __VA_ARGS__) \
  }

// Each has the parameters that follow the row's, and the request's option.
#define FALX_MKL_AT_level_1(F, ...) F((), 0, __VA_ARGS__)
#define FALX_MKL_AT_level_2(F, ...) F((), 0, __VA_ARGS__)
#define FALX_MKL_AT_level_3(F, ...) F((), 0, __VA_ARGS__) F((, compute_mode mode), mode, __VA_ARGS__)
#define FALX_MKL_AT_search(F, ...) F((), 0, __VA_ARGS__) F((, index_base base), base, __VA_ARGS__)
#define FALX_MKL_AT_lapack(F, ...) \
  F((, falx_signature::scratchpad /*scratchpad*/, std::int64_t /*scratchpad_size*/), 0, __VA_ARGS__)

#define FALX_MKL_FOR_usm(more, option, function, name, form, parameters, arguments) \
  template <class Signature = falx_signature> \
  sycl::event function(sycl::queue &queue FALX_UNWRAP parameters FALX_UNWRAP more, \
                       const detail::events &dependencies = {}) { \
    return Signature::call(detail::falx_mkl_##name, detail::batching::form, queue, dependencies, \
                           option FALX_UNWRAP arguments); \
  }
#define FALX_MKL_FOR_groups FALX_MKL_FOR_usm
#define FALX_MKL_FOR_buffers(more, option, function, name, form, parameters, arguments) \
  template <class Signature = falx_signature> \
  void function(sycl::queue &queue FALX_UNWRAP parameters FALX_UNWRAP more) { \
    Signature::call(detail::falx_mkl_##name, detail::batching::form, queue, {}, option FALX_UNWRAP arguments); \
  }
// clang-format on
