// Moves and combines values of any type within a group, from shuffles, barriers and local memory.
#pragma once

#include <sycl/detail/lane_subset.hpp>
#include <sycl/functional.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {

// Whether any work-item can read from any other.
template <class Group> inline constexpr bool has_lanes = Group::fence_scope == memory_scope::sub_group;

// The most sub-groups in a work-group of a GPU.
inline constexpr std::uint32_t most_sub_groups = 64;

// All calls with the same template arguments share their memory.
template <class T, std::size_t Count> T *local_array() {
  return static_cast<T *>(__falx_static_local_memory(sizeof(T) * Count, alignof(T)));
}

// Local memory holds no objects to assign to.
template <class T> void put(T *place, const T &value) {
  __builtin_memcpy(static_cast<void *>(place), static_cast<const void *>(&value), sizeof(T));
}

template <class T> T shuffle(T value, std::uint32_t source) {
  std::uint32_t words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, static_cast<const void *>(&value), sizeof(T));
  for (std::uint32_t &word : words) word = __falx_shuffle(word, source);
  __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
  return value;
}

// `operation(x, y)`, with the device's own minimum and maximum.
template <class T, class Operation> T combine(const T &x, const T &y, const Operation &operation) {
  if constexpr (std::is_floating_point_v<T>) {
#ifdef __clang__
    if constexpr (is_operation<minimum, Operation, T>) return __builtin_elementwise_minimumnum(x, y);
    if constexpr (is_operation<maximum, Operation, T>) return __builtin_elementwise_maximumnum(x, y);
#endif
  }
  return operation(x, y);
}

inline void barrier(sub_group) { __falx_sub_group_barrier(); }
template <int D> void barrier(group<D>) { __falx_group_barrier(); }

template <class T> T broadcast(sub_group, const T &value, std::uint32_t source) {
  return shuffle(value, source);
}

template <int D, class T> T broadcast(group<D>, const T &value, std::uint32_t source) {
  T *shared = local_array<T, 1>();
  if (__falx_local_linear_id() == source) put(shared, value);
  __falx_group_barrier();
  const T result = *shared;
  __falx_group_barrier();
  return result;
}

// Whether a sub-group should combine the totals of `count` sub-groups with shuffles, rather than in a loop.
inline bool totals_suit_shuffles(std::uint32_t count) {
  return count > 8 && count <= __falx_sub_group_capacity() &&
         work_group_size() % __falx_sub_group_capacity() == 0;
}

// The form of the operation that __falx_combine_lanes takes, or `load` if it has none.
template <class T, class Operation> constexpr falx::atomic_operation lane_operation() {
  using kind = falx::atomic_operation;
  if (!std::is_integral_v<T> || sizeof(T) != sizeof(std::uint32_t)) return kind::load;
  if (is_operation<plus, Operation, T>) return kind::add;
  if (is_operation<bit_and, Operation, T>) return kind::bit_and;
  if (is_operation<bit_or, Operation, T>) return kind::bit_or;
  if (is_operation<bit_xor, Operation, T>) return kind::bit_xor;
  if (is_operation<minimum, Operation, T>) return kind::min;
  return is_operation<maximum, Operation, T> ? kind::max : kind::load;
}

// Combines the values of the first `count` lanes. Only the leader's result has a meaning.
template <class T, class Operation>
T reduce_first_lanes(sub_group lanes, std::uint32_t count, T value, const Operation &operation) {
  const std::uint32_t lane = lanes.get_local_linear_id();
  const bool all = count == __falx_sub_group_capacity();
  for (std::uint32_t distance = __falx_sub_group_capacity() / 2; distance > 0; distance /= 2) {
    if (distance >= count) continue;
    const T other = shuffle(value, lane ^ distance);
    if (all || (lane ^ distance) < count) put(&value, combine(value, other, operation));
  }
  return value;
}

template <class T, class Operation> T reduce_to_leader(sub_group lanes, T value, const Operation &operation) {
  constexpr falx::atomic_operation kind = lane_operation<T, Operation>();
  if constexpr (kind != falx::atomic_operation::load)
    return __falx_combine_lanes(kind, std::is_signed_v<T> ? falx::atomic_type::i32 : falx::atomic_type::u32,
                                value);
  else
    return reduce_first_lanes(lanes, lanes.get_local_linear_range(), value, operation);
}

template <class T, class Operation> T reduce(sub_group lanes, T value, const Operation &operation) {
  const T total = reduce_to_leader(lanes, value, operation);
  return lane_operation<T, Operation>() != falx::atomic_operation::load ? total : shuffle(total, 0);
}

template <std::uint32_t Size, class T, class Operation>
T reduce(const lane_subset<Size> &lanes, T value, const Operation &operation) {
  const std::uint32_t own = lanes.get_local_linear_id(), count = lanes.get_local_linear_range();
  for (std::uint32_t distance = 1; distance < count; distance *= 2) {
    const T later = broadcast(lanes, value, own + distance);
    if (own + distance < count) put(&value, combine(value, later, operation));
  }
  return broadcast(lanes, value, 0);
}

template <class T, class Operation>
T combine_array(const T *values, std::uint32_t count, const Operation &operation) {
  T total = values[0];
  for (std::size_t index = 1; index < count; ++index) put(&total, combine(total, values[index], operation));
  return total;
}

// The optimiser may not reorder sums of reals, so this spells out an order that suits vectors.
template <class T, class Operation>
T combine_long_array(const T *values, std::uint32_t count, const Operation &operation) {
  if constexpr (std::is_floating_point_v<T>) {
    constexpr std::size_t width = 8;
    if (count >= width) {
      T parts[width];
      for (std::size_t lane = 0; lane < width; ++lane) parts[lane] = values[lane];
      std::size_t next = width;
      for (; next + width <= count; next += width)
        for (std::size_t lane = 0; lane < width; ++lane)
          parts[lane] = combine(parts[lane], values[next + lane], operation);
      T total = combine_array(parts, width, operation);
      for (; next < count; ++next) total = combine(total, values[next], operation);
      return total;
    }
  }
  return combine_array(values, count, operation);
}

template <int D, class T, class Operation> T reduce(group<D> items, T value, const Operation &operation) {
  if (work_group_size() == 1) return value;
  if (__falx_group_is_one_thread()) {
    T *values = local_array<T, falx::largest_group + 1>();
    put(values + items.get_local_linear_id(), value);
    __falx_group_barrier();
    if (items.leader())
      put(values + falx::largest_group, combine_long_array(values, work_group_size(), operation));
    __falx_group_barrier();
    return values[falx::largest_group];
  }
  const auto lanes = internals::make<sub_group>(nullptr);
  const std::uint32_t count = lanes.get_group_linear_range();
  if (count == 1) return reduce(lanes, value, operation);
  T *totals = local_array<T, most_sub_groups>();
  put(&value, reduce_to_leader(lanes, value, operation));
  if (lanes.leader()) put(totals + lanes.get_group_linear_id(), value);
  __falx_group_barrier();
  // Each sub-group works out the same result, which saves passing it on.
  if (totals_suit_shuffles(count))
    put(&value,
        shuffle(reduce_first_lanes(lanes, count, totals[lanes.get_local_linear_id() % count], operation), 0));
  else
    put(&value, combine_array(totals, count, operation));
  __falx_group_barrier();
  return value;
}

inline bool any(sub_group, bool predicate) { return __falx_ballot(predicate) != 0; }

template <int D> bool any(group<D> items, bool predicate) {
  return reduce(items, std::uint32_t{predicate}, bit_or<>()) != 0;
}

} // namespace detail

FALX_END_NAMESPACE
