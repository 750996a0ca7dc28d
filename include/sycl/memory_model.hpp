// Memory orders, memory scopes and fences.
#pragma once

#include <sycl/detail/config.hpp>

#include <falx/builtins.hpp>

FALX_BEGIN_NAMESPACE

#define FALX_MEMORY_ORDERS(X) X(relaxed) X(acquire) X(release) X(acq_rel) X(seq_cst)
#define FALX_MEMORY_SCOPES(X) X(work_item) X(sub_group) X(work_group) X(device) X(system)

enum class memory_order { FALX_MEMORY_ORDERS(FALX_ENUMERATOR) };
enum class memory_scope { FALX_MEMORY_SCOPES(FALX_ENUMERATOR) };

inline constexpr auto memory_order_relaxed = memory_order::relaxed;
inline constexpr auto memory_order_acquire = memory_order::acquire;
inline constexpr auto memory_order_release = memory_order::release;
inline constexpr auto memory_order_acq_rel = memory_order::acq_rel;
inline constexpr auto memory_order_seq_cst = memory_order::seq_cst;

inline constexpr auto memory_scope_work_item = memory_scope::work_item;
inline constexpr auto memory_scope_sub_group = memory_scope::sub_group;
inline constexpr auto memory_scope_work_group = memory_scope::work_group;
inline constexpr auto memory_scope_device = memory_scope::device;
inline constexpr auto memory_scope_system = memory_scope::system;

namespace detail {
constexpr falx::atomic_order for_builtin(memory_order order) {
  return static_cast<falx::atomic_order>(order);
}
constexpr falx::atomic_scope for_builtin(memory_scope scope) {
  return static_cast<falx::atomic_scope>(scope);
}
} // namespace detail

inline void atomic_fence(memory_order order, memory_scope scope) {
  __falx_fence(detail::for_builtin(order), detail::for_builtin(scope));
}

FALX_END_NAMESPACE
