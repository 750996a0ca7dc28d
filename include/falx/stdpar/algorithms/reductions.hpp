// Sums, counts, and the smallest and largest elements.
#pragma once

#include <falx/stdpar/primitives.hpp>

namespace falx::stdpar {

template <class Named, class T, class Operation, class Load>
FALX_ALGORITHM T sum_of(const site &policy, std::size_t count, T initial, Operation &operation,
                        const Load &load) {
  if (count == 0) return initial;
  const auto add = stdpar::hold_as<T>(operation);
  // Only the negative zero leaves both zeros as they are.
  if constexpr (std::is_arithmetic_v<T> &&
                (std::is_same_v<Operation, std::plus<>> || std::is_same_v<Operation, std::plus<T>>))
    return add(initial, stdpar::reduce_indices<T, Named>(policy, count, load, add, static_cast<T>(-0.0)));
  else
    return add(std::move(initial), stdpar::reduce_indices<T, Named>(policy, count, load, add));
}

// `prefers_later` gets two iterators in the order of the range.
template <class It, class Choose>
FALX_ALGORITHM It best_element(const site &policy, It first, It last, const Choose &prefers_later) {
  if (first == last) return first;
  const auto better = [first, prefers_later](std::size_t one, std::size_t other) {
    const std::size_t earlier = one < other ? one : other, later = one < other ? other : one;
    return prefers_later(stdpar::at(first, earlier), stdpar::at(first, later)) ? later : earlier;
  };
  return stdpar::at(first, stdpar::reduce_indices<std::size_t, Choose>(policy, stdpar::length(first, last),
                                                                       unchanged, better));
}

} // namespace falx::stdpar

namespace std {

template <class It, class T, class Operation, class Function>
FALX_ALGORITHM T transform_reduce(__stdpar::site policy, It first, It last, T initial, Operation operation,
                                  Function function) noexcept {
  FALX_SERIAL_UNLESS(
      (__stdpar::can_split<It> && is_convertible_v<decltype(function(*first)), T>),
      __stdpar::can_split<It> ? __stdpar::not_convertible : __stdpar::cannot_split,
      std::transform_reduce(first, last, std::move(initial), std::move(operation), std::move(function))) {
    return __stdpar::sum_of<Function>(policy, __stdpar::length(first, last), std::move(initial), operation,
                                      [first, own = __stdpar::hold(function)](size_t index) -> T {
                                        return own.get()(*__stdpar::at(first, index));
                                      });
  }
}

template <class It, class Other, class T, class Operation, class Function>
FALX_ALGORITHM T transform_reduce(__stdpar::site policy, It first, It last, Other other, T initial,
                                  Operation operation, Function function) noexcept {
  FALX_SERIAL_UNLESS(
      (__stdpar::can_split<It, Other> && is_convertible_v<decltype(function(*first, *other)), T>),
      (__stdpar::can_split<It, Other> ? __stdpar::not_convertible : __stdpar::cannot_split),
      std::transform_reduce(first, last, other, std::move(initial), std::move(operation),
                            std::move(function))) {
    return __stdpar::sum_of<Function>(policy, __stdpar::length(first, last), std::move(initial), operation,
                                      [first, other, own = __stdpar::hold(function)](size_t index) -> T {
                                        return own.get()(*__stdpar::at(first, index),
                                                         *__stdpar::at(other, index));
                                      });
  }
}

template <class It, class Other, class T>
FALX_ALGORITHM T transform_reduce(__stdpar::site policy, It first, It last, Other other, T initial) noexcept {
  return std::transform_reduce(policy, first, last, other, std::move(initial), plus<>(), multiplies<>());
}

template <class It, class T = __stdpar::value_of<It>, class Operation = plus<>>
FALX_ALGORITHM T reduce(__stdpar::site policy, It first, It last, T initial = {},
                        Operation operation = {}) noexcept {
  FALX_SERIAL_UNLESS((__stdpar::can_split<It> && is_convertible_v<decltype(*first), T>),
                     __stdpar::can_split<It> ? __stdpar::not_convertible : __stdpar::cannot_split,
                     std::reduce(first, last, std::move(initial), std::move(operation))) {
    return __stdpar::sum_of<void>(policy, __stdpar::length(first, last), std::move(initial), operation,
                                  [first](size_t index) -> T { return *__stdpar::at(first, index); });
  }
}

template <class It, class Test>
FALX_ALGORITHM __stdpar::difference_of<It> count_if(__stdpar::site policy, It first, It last,
                                                    Test test) noexcept {
  FALX_PARALLEL_OVER((It), std::count_if(first, last, std::move(test))) {
    plus<> add;
    return static_cast<__stdpar::difference_of<It>>(
        __stdpar::sum_of<Test>(policy, __stdpar::length(first, last), size_t{}, add,
                               [first, passes = __stdpar::hold(test)](size_t index) -> size_t {
                                 return passes.get()(*__stdpar::at(first, index)) ? 1 : 0;
                               }));
  }
}

template <class It, class T>
FALX_ALGORITHM __stdpar::difference_of<It> count(__stdpar::site policy, It first, It last,
                                                 const T &value) noexcept {
  policy.begin(__func__);
  return std::count_if(policy, first, last, __stdpar::equals(value));
}

template <class It, class Less = less<>>
FALX_ALGORITHM It min_element(__stdpar::site policy, It first, It last, Less order = {}) noexcept {
  FALX_PARALLEL_OVER((It), std::min_element(first, last, std::move(order))) {
    return __stdpar::best_element(policy, first, last, [own = __stdpar::hold(order)](It earlier, It later) {
      return own.get()(*later, *earlier);
    });
  }
}

template <class It, class Less = less<>>
FALX_ALGORITHM It max_element(__stdpar::site policy, It first, It last, Less order = {}) noexcept {
  FALX_PARALLEL_OVER((It), std::max_element(first, last, std::move(order))) {
    return __stdpar::best_element(policy, first, last, [own = __stdpar::hold(order)](It earlier, It later) {
      return own.get()(*earlier, *later);
    });
  }
}

// It gives the last of the largest elements, where max_element gives the first.
template <class It, class Less = less<>>
FALX_ALGORITHM pair<It, It> minmax_element(__stdpar::site policy, It first, It last,
                                           Less order = {}) noexcept {
  FALX_PARALLEL_OVER((It), std::minmax_element(first, last, std::move(order))) {
    const auto descends = [own = __stdpar::hold(order)](It earlier, It later) {
      return own.get()(*later, *earlier);
    };
    return {__stdpar::best_element(policy, first, last, descends),
            __stdpar::best_element(policy, first, last, __stdpar::negated(descends))};
  }
}

} // namespace std
