// The functions that random kernels call. Each group operation goes to SYCL on a device and to the oracle on
// the host, so a kernel is one plain function, which compiles much faster than a template.
#pragma once

#include "generated/host_oracle.hpp"

namespace generated {

struct own_sub_group {
  static constexpr oracle::scope among = oracle::scope::sub_group;
  static sycl::sub_group get() { return sycl::khr::this_sub_group(); }
};
template <int D> struct own_work_group {
  static constexpr oracle::scope among = oracle::scope::work_group;
  static sycl::group<D> get() { return sycl::khr::this_group<D>(); }
};
constexpr own_sub_group lanes;

template <class Group> void barrier(Group) {
  if (__falx_on_device()) return sycl::group_barrier(Group::get());
  oracle::barrier(Group::among);
}

// Each turn of a loop that waits calls this.
inline void spin() {
  if (!__falx_on_device()) oracle::yield();
}

template <class T, class Operation>
T combine_first(const oracle::exchange &all, u32 count, Operation operation) {
  T total = sycl::known_identity_v<Operation, T>;
  for (u32 index = 0; index < count; ++index) total = operation(total, all.value_of<T>(index));
  return total;
}

template <class Group, class T, class Operation> T reduce(Group, T value, Operation operation) {
  if (__falx_on_device()) return sycl::reduce_over_group(Group::get(), value, operation);
  const oracle::exchange all(Group::among, &value);
  return combine_first<T>(all, all.count(), operation);
}

template <class Group, class T, class Operation> T exclusive_scan(Group, T value, Operation operation) {
  if (__falx_on_device()) return sycl::exclusive_scan_over_group(Group::get(), value, operation);
  const oracle::exchange all(Group::among, &value);
  return combine_first<T>(all, all.own(), operation);
}

template <class Group, class T, class Operation> T inclusive_scan(Group, T value, Operation operation) {
  if (__falx_on_device()) return sycl::inclusive_scan_over_group(Group::get(), value, operation);
  const oracle::exchange all(Group::among, &value);
  return combine_first<T>(all, all.own() + 1, operation);
}

template <class Group> bool any_of(Group, bool value) {
  if (__falx_on_device()) return sycl::any_of_group(Group::get(), value);
  const oracle::exchange all(Group::among, &value);
  return combine_first<bool>(all, all.count(), sycl::logical_or<>());
}

// A source outside the group gives the caller's own value.
template <class T> T value_from(oracle::scope among, T value, u32 source) {
  const oracle::exchange all(among, &value);
  return all.value_of<T>(source < all.count() ? source : all.own());
}

template <class Group, class T> T broadcast(Group, T value, u32 source) {
  if (__falx_on_device()) return sycl::group_broadcast(Group::get(), value, source);
  return value_from(Group::among, value, source);
}

template <class T> T from_lane(T value, u32 source) {
  if (__falx_on_device()) return sycl::select_from_group(lanes.get(), value, source);
  return value_from(lanes.among, value, source);
}

inline u32 shift_left(u32 value, u32 lane, u32 by) {
  if (__falx_on_device()) return sycl::shift_group_left(lanes.get(), value, by);
  return value_from(lanes.among, value, lane + by);
}

inline u32 shift_right(u32 value, u32 lane, u32 by) {
  if (__falx_on_device()) return sycl::shift_group_right(lanes.get(), value, by);
  return value_from(lanes.among, value, lane - by);
}

template <sycl::memory_order Order, sycl::access::address_space Space>
using atomic_word = sycl::atomic_ref<u32, Order, sycl::memory_scope::device, Space>;
using global_counter = atomic_word<sycl::memory_order::relaxed, sycl::access::address_space::global_space>;
using local_counter = atomic_word<sycl::memory_order::relaxed, sycl::access::address_space::local_space>;
using flag = atomic_word<sycl::memory_order::acq_rel, sycl::access::address_space::global_space>;

// Every bit of the value reaches the result.
inline u32 fold(u64 value) { return u32(value) + u32(value >> 32) * 3; }
inline u32 fold(const part &from) {
  return from.tag + u32(from.value) * 3 + from.pieces[0] * 5 + from.pieces[1] * 7 + from.pieces[2] * 11;
}
inline u32 fold(const record &from) {
  return from.kind + fold(from.wide) * 3 + fold(from.nested) * 5 + from.last * 7 +
         sycl::bit_cast<u32>(from.weight);
}
template <class T, int N> u32 fold(sycl::vec<T, N> from) {
  u32 total = 0;
  for (int index = 0; index < N; ++index) total = total * 3 + fold(from[index]);
  return total;
}

inline record changed(record from, u32 value) {
  from.nested.pieces[value % 3] = i16(value);
  from.wide += value;
  return from;
}

// These put a call between a product and its sum.
template <class T> T product_of(T x, T y) { return x * y; }
template <class T> T sum_of(T x, T y) { return x + y; }

// All NaNs leave the same mark.
inline void mark(u64 &trail, double value) {
  trail = (trail ^ trail >> 29) * 31 + (value == value ? sycl::bit_cast<u64>(value) : 1);
}

template <class Body> u32 recur(u32 levels, Body body) { return body(body, levels); }

template <class First, class Second> void call_virtually(bool takes_first, First first, Second second) {
  struct action {
    virtual void run(First &, Second &) const = 0;
  };
  struct runs_first : action {
    void run(First &body, Second &) const override { body(); }
  } const one;
  struct runs_second : action {
    void run(First &, Second &body) const override { body(); }
  } const other;
  (takes_first ? static_cast<const action &>(one) : other).run(first, second);
}

} // namespace generated
