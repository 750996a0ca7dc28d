// Scans over a group, and the joint algorithms, in which a group works through a range together.
#pragma once

#include <sycl/group_functions.hpp>
#include <sycl/reducer.hpp>

#include <iterator>
#include <utility>

FALX_BEGIN_NAMESPACE

namespace detail {

template <class Lanes, class T, class Operation>
T inclusive_scan(Lanes lanes, T value, const Operation &operation) {
  const std::uint32_t lane = lanes.get_local_linear_id();
  const std::uint32_t count =
      is_sub_group<Lanes>::value ? __falx_sub_group_capacity() : lanes.get_local_linear_range();
  for (std::uint32_t distance = 1; distance < count; distance *= 2) {
    const T earlier = broadcast(lanes, value, lane - distance);
    if (lane >= distance) value = operation(earlier, value);
  }
  return value;
}

// What the items before this one combine to, after `initial`.
template <class Lanes, class T, class Operation, FALX_REQUIRES(has_lanes<Lanes>)>
T exclusive_scan(Lanes lanes, T value, const T &initial, const Operation &operation) {
  const T before = broadcast(lanes, inclusive_scan(lanes, value, operation), lanes.get_local_linear_id() - 1);
  return lanes.leader() ? initial : static_cast<T>(operation(initial, before));
}

template <int D, class T, class Operation>
T exclusive_scan(group<D> items, T value, T initial, const Operation &operation) {
  if (__falx_group_is_one_thread()) {
    T *values = local_array<T, falx::largest_group + 1>();
    put(values + items.get_local_linear_id(), value);
    __falx_group_barrier();
    // The leader turns each value into what comes before it.
    if (items.leader())
      for (std::size_t index = 0; index < work_group_size(); ++index)
        initial = operation(initial, std::exchange(values[index], initial));
    __falx_group_barrier();
    return values[items.get_local_linear_id()];
  }
  const auto lanes = internals::make<sub_group>(nullptr);
  const std::uint32_t own = lanes.get_group_linear_id();
  const std::uint32_t count = lanes.get_group_linear_range();
  const T running = inclusive_scan(lanes, value, operation);
  const T before = shuffle(running, lanes.get_local_linear_id() - 1);
  T *totals = local_array<T, most_sub_groups>();
  if (lanes.get_local_linear_id() + 1 == lanes.get_local_linear_range()) put(totals + own, running);
  __falx_group_barrier();
  T carried = initial;
  if (totals_suit_shuffles(count)) {
    const T earlier =
        shuffle(inclusive_scan(lanes, totals[lanes.get_local_linear_id() % count], operation), own - 1);
    if (own > 0) carried = operation(carried, earlier);
  } else {
    for (std::uint32_t index = 0; index + 1 < count; ++index) {
      const T total = totals[index];
      if (index < own) carried = operation(carried, total);
    }
  }
  __falx_group_barrier();
  return lanes.leader() ? carried : static_cast<T>(operation(carried, before));
}

template <class Pointer> using pointee = typename std::iterator_traits<Pointer>::value_type;

template <bool Inclusive, class Group, class In, class Out, class T, class Operation>
Out joint_scan(Group items, In first, In last, Out result, T carried, const Operation &operation) {
  const std::ptrdiff_t count = last - first;
  const std::ptrdiff_t width = items.get_local_linear_range();
  for (std::ptrdiff_t start = 0; start < count; start += width) {
    // Items past the end come after all that matter, so any value will do for them.
    const std::ptrdiff_t index = start + items.get_local_linear_id();
    const T value = index < count ? static_cast<T>(first[index]) : carried;
    const T before = exclusive_scan(items, value, carried, operation);
    const T after = operation(before, value);
    if (index < count) result[index] = Inclusive ? after : before;
    carried = broadcast(items, after, width - 1);
  }
  group_barrier(items);
  return result + count;
}

} // namespace detail

#define FALX_FOR_GROUPS(...) template <class Group, __VA_ARGS__, FALX_REQUIRES(is_group_v<Group>)>

FALX_FOR_GROUPS(class V, class T, class Operation)
T exclusive_scan_over_group(Group items, V value, T initial, Operation operation) {
  return detail::exclusive_scan(items, static_cast<T>(value), initial, operation);
}
FALX_FOR_GROUPS(class T, class Operation)
T exclusive_scan_over_group(Group items, T value, Operation operation) {
  return exclusive_scan_over_group(items, value, known_identity_v<Operation, T>, operation);
}
FALX_FOR_GROUPS(class V, class Operation, class T)
T inclusive_scan_over_group(Group items, V value, Operation operation, T initial) {
  return operation(exclusive_scan_over_group(items, value, initial, operation), static_cast<T>(value));
}
FALX_FOR_GROUPS(class T, class Operation)
T inclusive_scan_over_group(Group items, T value, Operation operation) {
  if constexpr (detail::has_lanes<Group>)
    return detail::inclusive_scan(items, value, operation);
  else
    return inclusive_scan_over_group(items, value, operation, known_identity_v<Operation, T>);
}

FALX_FOR_GROUPS(class In, class Out, class T, class Operation)
Out joint_exclusive_scan(Group items, In first, In last, Out result, T initial, Operation operation) {
  return detail::joint_scan<false>(items, first, last, result, initial, operation);
}
FALX_FOR_GROUPS(class In, class Out, class Operation)
Out joint_exclusive_scan(Group items, In first, In last, Out result, Operation operation) {
  return joint_exclusive_scan(items, first, last, result, known_identity_v<Operation, detail::pointee<Out>>,
                              operation);
}
FALX_FOR_GROUPS(class In, class Out, class Operation, class T)
Out joint_inclusive_scan(Group items, In first, In last, Out result, Operation operation, T initial) {
  return detail::joint_scan<true>(items, first, last, result, initial, operation);
}
FALX_FOR_GROUPS(class In, class Out, class Operation)
Out joint_inclusive_scan(Group items, In first, In last, Out result, Operation operation) {
  return joint_inclusive_scan(items, first, last, result, operation,
                              known_identity_v<Operation, detail::pointee<Out>>);
}

FALX_FOR_GROUPS(class In, class T, class Operation)
T joint_reduce(Group items, In first, In last, T initial, Operation operation) {
  auto own = detail::partial_result<T, Operation, false>::initial(nullptr);
  for (std::ptrdiff_t index = items.get_local_linear_id(); index < last - first;
       index += items.get_local_linear_range())
    own.add(static_cast<T>(first[index]), operation);
  const auto total = reduce_over_group(items, own, [&](auto left, const auto &right) {
    left.merge(right, operation);
    return left;
  });
  return total.present() ? static_cast<T>(operation(initial, total.get())) : initial;
}
FALX_FOR_GROUPS(class In, class Operation)
auto joint_reduce(Group items, In first, In last, Operation operation) {
  return joint_reduce(items, first, last,
                      known_identity_v<Operation, std::remove_const_t<detail::pointee<In>>>, operation);
}

FALX_FOR_GROUPS(class In, class Predicate)
bool joint_any_of(Group items, In first, In last, Predicate predicate) {
  bool found = false;
  for (std::ptrdiff_t index = items.get_local_linear_id(); index < last - first && !found;
       index += items.get_local_linear_range())
    found = predicate(first[index]);
  return any_of_group(items, found);
}
FALX_FOR_GROUPS(class In, class Predicate)
bool joint_all_of(Group items, In first, In last, Predicate predicate) {
  return !joint_any_of(items, first, last, [&](const auto &value) { return !predicate(value); });
}
FALX_FOR_GROUPS(class In, class Predicate)
bool joint_none_of(Group items, In first, In last, Predicate predicate) {
  return !joint_any_of(items, first, last, predicate);
}
#undef FALX_FOR_GROUPS

FALX_END_NAMESPACE
