// sycl::reduction.
#pragma once

#include <sycl/accessor.hpp>
#include <sycl/detail/reduction_kernel.hpp>
#include <sycl/span.hpp>

FALX_BEGIN_NAMESPACE

namespace property::reduction {
struct initialize_to_identity : detail::property_tag<detail::property_key::initialize_to_identity> {};
} // namespace property::reduction

namespace detail {

template <class T> inline constexpr bool is_operation_argument = !std::is_convertible_v<T, property_list>;

template <class T, int Dimensions = 0, std::size_t Count = 1, class Target, class Operation, class Identity>
auto make_reduction(const Target &target, const Identity &identity, Operation operation,
                    const property_list &properties) {
  static_assert(Count != dynamic_extent && Count > 0,
                "a reduction needs a span with a static extent above zero");
  constexpr bool has_identity = !std::is_null_pointer_v<Identity>;
  const bool replaces = properties.has_property<property::reduction::initialize_to_identity>();
  if (replaces && !has_identity)
    raise(errc::invalid, "initialize_to_identity needs an identity, and this operation has no known one. "
                         "Pass it to sycl::reduction.");
  if constexpr (std::is_pointer_v<Target>) check(falx_usm_expect_result(target));
  return reduction_variable<T, Operation, has_identity, Target, Dimensions, Count>{target, identity,
                                                                                   operation, replaces};
}

template <class T, int D, class Allocator>
accessor<T> reduction_target(buffer<T, D, Allocator> &result, handler &group) {
  if (result.size() != 1) raise(errc::invalid, "a reduction's buffer must have exactly one element.");
  auto flat = result.template reinterpret<T, 1>();
  return {flat, group};
}

} // namespace detail

template <class T, class Operation, FALX_REQUIRES(detail::is_operation_argument<Operation>)>
auto reduction(T *result, Operation operation, const property_list &properties = {}) {
  return detail::make_reduction<T>(result, detail::find_identity<Operation, T>(), operation, properties);
}

template <class T, class Operation, FALX_REQUIRES(detail::is_operation_argument<Operation>)>
auto reduction(T *result, const detail::non_deduced<T> &identity, Operation operation,
               const property_list &properties = {}) {
  return detail::make_reduction<T>(result, identity, operation, properties);
}

template <class T, std::size_t Count, class Operation,
          FALX_REQUIRES(detail::is_operation_argument<Operation>)>
auto reduction(span<T, Count> results, Operation operation, const property_list &properties = {}) {
  return detail::make_reduction<T, 1, Count>(results.data(), detail::find_identity<Operation, T>(), operation,
                                             properties);
}

template <class T, std::size_t Count, class Operation,
          FALX_REQUIRES(detail::is_operation_argument<Operation>)>
auto reduction(span<T, Count> results, const detail::non_deduced<T> &identity, Operation operation,
               const property_list &properties = {}) {
  return detail::make_reduction<T, 1, Count>(results.data(), identity, operation, properties);
}

template <class T, int D, class Allocator, class Operation,
          FALX_REQUIRES(detail::is_operation_argument<Operation>)>
auto reduction(buffer<T, D, Allocator> result, handler &group, Operation operation,
               const property_list &properties = {}) {
  return detail::make_reduction<T>(detail::reduction_target(result, group),
                                   detail::find_identity<Operation, T>(), operation, properties);
}

template <class T, int D, class Allocator, class Operation,
          FALX_REQUIRES(detail::is_operation_argument<Operation>)>
auto reduction(buffer<T, D, Allocator> result, handler &group, const detail::non_deduced<T> &identity,
               Operation operation, const property_list &properties = {}) {
  return detail::make_reduction<T>(detail::reduction_target(result, group), identity, operation, properties);
}

FALX_END_NAMESPACE
