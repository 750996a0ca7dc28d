// The algorithms that construct and destroy elements.
#pragma once

#include <falx/stdpar/primitives.hpp>

namespace std {

template <class In, class Out>
FALX_ALGORITHM Out uninitialized_copy(__stdpar::site policy, In first, In last, Out out) noexcept {
  FALX_PARALLEL_OVER((In, Out), std::uninitialized_copy(first, last, out)) {
    const size_t count = __stdpar::length(first, last);
    __stdpar::each_index(policy, count, [=](size_t index) {
      __stdpar::construct(*__stdpar::at(out, index), *__stdpar::at(first, index));
    });
    return __stdpar::at(out, count);
  }
}

template <class In, class Size, class Out>
FALX_ALGORITHM Out uninitialized_copy_n(__stdpar::site policy, In first, Size count, Out out) noexcept {
  FALX_PARALLEL_OVER((In, Out), std::uninitialized_copy_n(first, count, out)) {
    return std::uninitialized_copy(policy, first, __stdpar::at(first, __stdpar::at_least_zero(count)), out);
  }
}

template <class In, class Out>
FALX_ALGORITHM Out uninitialized_move(__stdpar::site policy, In first, In last, Out out) noexcept {
  policy.begin(__func__);
  return std::uninitialized_copy(policy, std::make_move_iterator(first), std::make_move_iterator(last), out);
}

template <class In, class Size, class Out>
FALX_ALGORITHM pair<In, Out> uninitialized_move_n(__stdpar::site policy, In first, Size count,
                                                  Out out) noexcept {
  FALX_PARALLEL_OVER((In, Out), std::uninitialized_move_n(first, count, out)) {
    const In last = __stdpar::at(first, __stdpar::at_least_zero(count));
    return {last, std::uninitialized_move(policy, first, last, out)};
  }
}

template <class It, class T>
FALX_ALGORITHM void uninitialized_fill(__stdpar::site policy, It first, It last, const T &value) noexcept {
  FALX_PARALLEL_OVER((It), std::uninitialized_fill(first, last, value)) {
    __stdpar::each_index(policy, __stdpar::length(first, last),
                         [first, own = __stdpar::hold(value)](size_t index) {
                           __stdpar::construct(*__stdpar::at(first, index), own.get());
                         });
  }
}

template <class It, class Size, class T>
FALX_ALGORITHM It uninitialized_fill_n(__stdpar::site policy, It first, Size count, const T &value) noexcept {
  FALX_PARALLEL_OVER((It), std::uninitialized_fill_n(first, count, value)) {
    const It last = __stdpar::at(first, __stdpar::at_least_zero(count));
    std::uninitialized_fill(policy, first, last, value);
    return last;
  }
}

template <class It>
FALX_ALGORITHM void uninitialized_default_construct(__stdpar::site policy, It first, It last) noexcept {
  FALX_PARALLEL_OVER((It), std::uninitialized_default_construct(first, last)) {
    if constexpr (!is_trivially_default_constructible_v<__stdpar::value_of<It>>)
      __stdpar::each_index(policy, __stdpar::length(first, last), [=](size_t index) {
        ::new (static_cast<void *>(std::addressof(*__stdpar::at(first, index)))) __stdpar::value_of<It>;
      });
  }
}

template <class It, class Size>
FALX_ALGORITHM It uninitialized_default_construct_n(__stdpar::site policy, It first, Size count) noexcept {
  FALX_PARALLEL_OVER((It), std::uninitialized_default_construct_n(first, count)) {
    const It last = __stdpar::at(first, __stdpar::at_least_zero(count));
    std::uninitialized_default_construct(policy, first, last);
    return last;
  }
}

template <class It>
FALX_ALGORITHM void uninitialized_value_construct(__stdpar::site policy, It first, It last) noexcept {
  FALX_PARALLEL_OVER((It), std::uninitialized_value_construct(first, last)) {
    __stdpar::each_index(policy, __stdpar::length(first, last),
                         [=](size_t index) { __stdpar::construct(*__stdpar::at(first, index)); });
  }
}

template <class It, class Size>
FALX_ALGORITHM It uninitialized_value_construct_n(__stdpar::site policy, It first, Size count) noexcept {
  FALX_PARALLEL_OVER((It), std::uninitialized_value_construct_n(first, count)) {
    const It last = __stdpar::at(first, __stdpar::at_least_zero(count));
    std::uninitialized_value_construct(policy, first, last);
    return last;
  }
}

template <class It> FALX_ALGORITHM void destroy(__stdpar::site policy, It first, It last) noexcept {
  FALX_PARALLEL_OVER((It), std::destroy(first, last)) {
    if constexpr (!is_trivially_destructible_v<__stdpar::value_of<It>>)
      __stdpar::each_index(policy, __stdpar::length(first, last), [=](size_t index) {
        std::destroy_at(std::addressof(*__stdpar::at(first, index)));
      });
  }
}

template <class It, class Size>
FALX_ALGORITHM It destroy_n(__stdpar::site policy, It first, Size count) noexcept {
  FALX_PARALLEL_OVER((It), std::destroy_n(first, count)) {
    const It last = __stdpar::at(first, __stdpar::at_least_zero(count));
    std::destroy(policy, first, last);
    return last;
  }
}

} // namespace std
