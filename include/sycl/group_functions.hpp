// Barriers, broadcasts, votes, shuffles and reductions over a group.
#pragma once

#include <sycl/detail/collectives.hpp>

FALX_BEGIN_NAMESPACE

template <class Group, FALX_REQUIRES(is_group_v<Group>)>
void group_barrier(Group items, memory_scope fence_scope = Group::fence_scope) {
  const bool wider = fence_scope > Group::fence_scope;
  if (wider) atomic_fence(memory_order::release, fence_scope);
  detail::barrier(items);
  if (wider) atomic_fence(memory_order::acquire, fence_scope);
}

template <class Group, class T, FALX_REQUIRES(is_group_v<Group>)>
T group_broadcast(Group items, T value, typename Group::linear_id_type source = 0) {
  return detail::broadcast(items, value, source);
}
template <class Group, class T, FALX_REQUIRES(is_group_v<Group>)>
T group_broadcast(Group items, T value, typename Group::id_type source) {
  return detail::broadcast(items, value, detail::linearize(source, items.get_local_range()));
}

template <class Group, FALX_REQUIRES(is_group_v<Group>)> bool any_of_group(Group items, bool predicate) {
  return detail::any(items, predicate);
}
template <class Group, FALX_REQUIRES(is_group_v<Group>)> bool all_of_group(Group items, bool predicate) {
  return !detail::any(items, !predicate);
}
template <class Group, FALX_REQUIRES(is_group_v<Group>)> bool none_of_group(Group items, bool predicate) {
  return !detail::any(items, predicate);
}
template <class Group, class T, class Predicate>
bool any_of_group(Group items, T value, Predicate predicate) {
  return any_of_group(items, static_cast<bool>(predicate(value)));
}
template <class Group, class T, class Predicate>
bool all_of_group(Group items, T value, Predicate predicate) {
  return all_of_group(items, static_cast<bool>(predicate(value)));
}
template <class Group, class T, class Predicate>
bool none_of_group(Group items, T value, Predicate predicate) {
  return none_of_group(items, static_cast<bool>(predicate(value)));
}

#define FALX_FOR_LANES template <class Group, class T, FALX_REQUIRES(detail::has_lanes<Group>)>
FALX_FOR_LANES T select_from_group(Group lanes, T value, typename Group::id_type source) {
  return detail::broadcast(lanes, value, source[0]);
}
FALX_FOR_LANES T permute_group_by_xor(Group lanes, T value, typename Group::linear_id_type mask) {
  return detail::broadcast(lanes, value, lanes.get_local_linear_id() ^ mask);
}
// A lane whose source lies outside the sub-group keeps its value, as code ported from CUDA expects.
FALX_FOR_LANES T shift_group_left(Group lanes, T value, typename Group::linear_id_type distance = 1) {
  const auto lane = lanes.get_local_linear_id();
  return detail::broadcast(lanes, value,
                           distance < lanes.get_local_linear_range() - lane ? lane + distance : lane);
}
FALX_FOR_LANES T shift_group_right(Group lanes, T value, typename Group::linear_id_type distance = 1) {
  const auto lane = lanes.get_local_linear_id();
  return detail::broadcast(lanes, value, distance <= lane ? lane - distance : lane);
}
#undef FALX_FOR_LANES

template <class Group, class T, class Operation, FALX_REQUIRES(is_group_v<Group>)>
T reduce_over_group(Group items, T value, Operation operation) {
  return detail::reduce(items, value, operation);
}
template <class Group, class V, class T, class Operation, FALX_REQUIRES(is_group_v<Group>)>
T reduce_over_group(Group items, V value, T initial, Operation operation) {
  return operation(initial, reduce_over_group(items, static_cast<T>(value), operation));
}

FALX_END_NAMESPACE
