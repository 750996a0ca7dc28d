// Inclusive and exclusive scans.
#pragma once

#include <falx/stdpar/primitives.hpp>

namespace falx::stdpar {

template <class In, class Out, class Function, class T>
inline constexpr bool can_scan =
    can_split<In, Out> && std::is_copy_constructible_v<T> && std::is_move_assignable_v<T> &&
    std::is_convertible_v<decltype(std::declval<Function &>()(*std::declval<In &>())), T>;

template <class It> struct as_value {
  value_of<It> operator()(const value_of<It> &element) const { return element; }
};

template <class T, class Operation> auto starting_with(T &initial, Operation &operation) {
  return [own = stdpar::hold(initial), add = stdpar::hold_as<T>(operation)](const T &value) {
    return add(own.get(), value);
  };
}

template <class T, class Out> auto store_sum(Out out) {
  return [out](std::size_t index, const T &, const T &sum) { *stdpar::at(out, index) = sum; };
}

template <class T, class In, class Out, class Operation, class Function, class Seed, class Store>
FALX_ALGORITHM Out scan_elements(const site &policy, In first, In last, Out out, Operation &operation,
                                 Function &function, const Seed &seed, const Store &store) {
  const std::size_t count = stdpar::length(first, last);
  const auto load = [first, own = stdpar::hold(function)](std::size_t index) -> T {
    return own.get()(*stdpar::at(first, index));
  };
  stdpar::scan_indices<T>(policy, count, scan_steps{load, seed, stdpar::hold_as<T>(operation), store});
  return stdpar::at(out, count);
}

} // namespace falx::stdpar

namespace std {

template <class In, class Out, class Operation, class Function, class T>
FALX_ALGORITHM Out transform_inclusive_scan(__stdpar::site policy, In first, In last, Out out,
                                            Operation operation, Function function, T initial) noexcept {
  FALX_SERIAL_UNLESS((__stdpar::can_scan<In, Out, Function, T>),
                     (__stdpar::can_split<In, Out> ? __stdpar::not_convertible : __stdpar::cannot_split),
                     std::transform_inclusive_scan(first, last, out, std::move(operation),
                                                   std::move(function), std::move(initial))) {
    return __stdpar::scan_elements<T>(policy, first, last, out, operation, function,
                                      __stdpar::starting_with(initial, operation),
                                      __stdpar::store_sum<T>(out));
  }
}

template <class In, class Out, class Operation, class Function>
FALX_ALGORITHM Out transform_inclusive_scan(__stdpar::site policy, In first, In last, Out out,
                                            Operation operation, Function function) noexcept {
  using T = decay_t<decltype(function(*first))>;
  FALX_SERIAL_UNLESS(
      (__stdpar::can_scan<In, Out, Function, T>),
      (__stdpar::can_split<In, Out> ? __stdpar::not_convertible : __stdpar::cannot_split),
      std::transform_inclusive_scan(first, last, out, std::move(operation), std::move(function))) {
    return __stdpar::scan_elements<T>(policy, first, last, out, operation, function, __stdpar::unchanged,
                                      __stdpar::store_sum<T>(out));
  }
}

template <class In, class Out, class T, class Operation, class Function>
FALX_ALGORITHM Out transform_exclusive_scan(__stdpar::site policy, In first, In last, Out out, T initial,
                                            Operation operation, Function function) noexcept {
  FALX_SERIAL_UNLESS((__stdpar::can_scan<In, Out, Function, T>),
                     (__stdpar::can_split<In, Out> ? __stdpar::not_convertible : __stdpar::cannot_split),
                     std::transform_exclusive_scan(first, last, out, std::move(initial), std::move(operation),
                                                   std::move(function))) {
    return __stdpar::scan_elements<T>(
        policy, first, last, out, operation, function, __stdpar::starting_with(initial, operation),
        [out, own = __stdpar::hold(initial)](size_t index, const T &before, const T &) {
          if (index == 0)
            *__stdpar::at(out, index) = own.get();
          else
            *__stdpar::at(out, index) = before;
        });
  }
}

template <class In, class Out, class Operation = plus<>>
FALX_ALGORITHM Out inclusive_scan(__stdpar::site policy, In first, In last, Out out,
                                  Operation operation = {}) noexcept {
  policy.begin(__func__);
  return std::transform_inclusive_scan(policy, first, last, out, std::move(operation),
                                       __stdpar::as_value<In>());
}

template <class In, class Out, class Operation, class T>
FALX_ALGORITHM Out inclusive_scan(__stdpar::site policy, In first, In last, Out out, Operation operation,
                                  T initial) noexcept {
  policy.begin(__func__);
  return std::transform_inclusive_scan(policy, first, last, out, std::move(operation),
                                       __stdpar::as_value<In>(), std::move(initial));
}

template <class In, class Out, class T, class Operation = plus<>>
FALX_ALGORITHM Out exclusive_scan(__stdpar::site policy, In first, In last, Out out, T initial,
                                  Operation operation = {}) noexcept {
  policy.begin(__func__);
  return std::transform_exclusive_scan(policy, first, last, out, std::move(initial), std::move(operation),
                                       __stdpar::as_value<In>());
}

} // namespace std
