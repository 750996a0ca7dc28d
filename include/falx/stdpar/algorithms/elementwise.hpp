// The algorithms that treat each element by itself.
#pragma once

#include <falx/stdpar/primitives.hpp>

namespace std {

template <class It, class Function>
FALX_ALGORITHM void for_each(__stdpar::site policy, It first, It last, Function function) noexcept {
  FALX_PARALLEL_OVER((It), void(std::for_each(first, last, std::move(function)))) {
    __stdpar::each_index<Function>(
        policy, __stdpar::length(first, last),
        [first, own = __stdpar::hold(function)](size_t index) { own.get()(*__stdpar::at(first, index)); });
  }
}

template <class It, class Size, class Function>
FALX_ALGORITHM It for_each_n(__stdpar::site policy, It first, Size count, Function function) noexcept {
  FALX_PARALLEL_OVER((It), std::for_each_n(first, count, std::move(function))) {
    const It last = __stdpar::at(first, __stdpar::at_least_zero(count));
    std::for_each(policy, first, last, std::move(function));
    return last;
  }
}

template <class In, class Out, class Function>
FALX_ALGORITHM Out transform(__stdpar::site policy, In first, In last, Out out, Function function) noexcept {
  FALX_PARALLEL_OVER((In, Out), std::transform(first, last, out, std::move(function))) {
    const size_t count = __stdpar::length(first, last);
    __stdpar::each_index<Function>(policy, count, [first, out, own = __stdpar::hold(function)](size_t index) {
      *__stdpar::at(out, index) = own.get()(*__stdpar::at(first, index));
    });
    return __stdpar::at(out, count);
  }
}

template <class In, class Other, class Out, class Function>
FALX_ALGORITHM Out transform(__stdpar::site policy, In first, In last, Other other, Out out,
                             Function function) noexcept {
  FALX_PARALLEL_OVER((In, Other, Out), std::transform(first, last, other, out, std::move(function))) {
    const size_t count = __stdpar::length(first, last);
    __stdpar::each_index<Function>(
        policy, count, [first, other, out, own = __stdpar::hold(function)](size_t index) {
          *__stdpar::at(out, index) = own.get()(*__stdpar::at(first, index), *__stdpar::at(other, index));
        });
    return __stdpar::at(out, count);
  }
}

template <class In, class Out>
FALX_ALGORITHM Out copy(__stdpar::site policy, In first, In last, Out out) noexcept {
  FALX_PARALLEL_OVER((In, Out), std::copy(first, last, out)) {
    const size_t count = __stdpar::length(first, last);
    __stdpar::each_index(policy, count,
                         [=](size_t index) { *__stdpar::at(out, index) = *__stdpar::at(first, index); });
    return __stdpar::at(out, count);
  }
}

template <class In, class Size, class Out>
FALX_ALGORITHM Out copy_n(__stdpar::site policy, In first, Size count, Out out) noexcept {
  FALX_PARALLEL_OVER((In, Out), std::copy_n(first, count, out)) {
    return std::copy(policy, first, __stdpar::at(first, __stdpar::at_least_zero(count)), out);
  }
}

template <class In, class Out>
FALX_ALGORITHM Out move(__stdpar::site policy, In first, In last, Out out) noexcept {
  policy.begin(__func__);
  return std::copy(policy, std::make_move_iterator(first), std::make_move_iterator(last), out);
}

template <class It, class T>
FALX_ALGORITHM void fill(__stdpar::site policy, It first, It last, const T &value) noexcept {
  FALX_PARALLEL_OVER((It), std::fill(first, last, value)) {
    __stdpar::each_index(
        policy, __stdpar::length(first, last),
        [first, own = __stdpar::hold(value)](size_t index) { *__stdpar::at(first, index) = own.get(); });
  }
}

template <class It, class Size, class T>
FALX_ALGORITHM It fill_n(__stdpar::site policy, It first, Size count, const T &value) noexcept {
  FALX_PARALLEL_OVER((It), std::fill_n(first, count, value)) {
    const It last = __stdpar::at(first, __stdpar::at_least_zero(count));
    std::fill(policy, first, last, value);
    return last;
  }
}

template <class It, class Generator>
FALX_ALGORITHM void generate(__stdpar::site policy, It first, It last, Generator generator) noexcept {
  FALX_PARALLEL_OVER((It), std::generate(first, last, std::move(generator))) {
    __stdpar::each_index<Generator>(policy, __stdpar::length(first, last),
                                    [first, own = __stdpar::hold(generator)](size_t index) {
                                      *__stdpar::at(first, index) = own.get()();
                                    });
  }
}

template <class It, class Size, class Generator>
FALX_ALGORITHM It generate_n(__stdpar::site policy, It first, Size count, Generator generator) noexcept {
  FALX_PARALLEL_OVER((It), std::generate_n(first, count, std::move(generator))) {
    const It last = __stdpar::at(first, __stdpar::at_least_zero(count));
    std::generate(policy, first, last, std::move(generator));
    return last;
  }
}

template <class It, class Test, class T>
FALX_ALGORITHM void replace_if(__stdpar::site policy, It first, It last, Test test, const T &value) noexcept {
  FALX_PARALLEL_OVER((It), std::replace_if(first, last, std::move(test), value)) {
    __stdpar::each_index<Test>(
        policy, __stdpar::length(first, last),
        [first, passes = __stdpar::hold(test), own = __stdpar::hold(value)](size_t index) {
          if (passes.get()(*__stdpar::at(first, index))) *__stdpar::at(first, index) = own.get();
        });
  }
}

template <class It, class T>
FALX_ALGORITHM void replace(__stdpar::site policy, It first, It last, const T &old, const T &value) noexcept {
  policy.begin(__func__);
  std::replace_if(policy, first, last, __stdpar::equals(old), value);
}

template <class In, class Out, class Test, class T>
FALX_ALGORITHM Out replace_copy_if(__stdpar::site policy, In first, In last, Out out, Test test,
                                   const T &value) noexcept {
  FALX_PARALLEL_OVER((In, Out), std::replace_copy_if(first, last, out, std::move(test), value)) {
    const size_t count = __stdpar::length(first, last);
    __stdpar::each_index<Test>(
        policy, count,
        [first, out, passes = __stdpar::hold(test), own = __stdpar::hold(value)](size_t index) {
          if (passes.get()(*__stdpar::at(first, index)))
            *__stdpar::at(out, index) = own.get();
          else
            *__stdpar::at(out, index) = *__stdpar::at(first, index);
        });
    return __stdpar::at(out, count);
  }
}

template <class In, class Out, class T>
FALX_ALGORITHM Out replace_copy(__stdpar::site policy, In first, In last, Out out, const T &old,
                                const T &value) noexcept {
  policy.begin(__func__);
  return std::replace_copy_if(policy, first, last, out, __stdpar::equals(old), value);
}

template <class It, class Other>
FALX_ALGORITHM Other swap_ranges(__stdpar::site policy, It first, It last, Other other) noexcept {
  FALX_PARALLEL_OVER((It, Other), std::swap_ranges(first, last, other)) {
    const size_t count = __stdpar::length(first, last);
    __stdpar::each_index(policy, count, [=](size_t index) {
      std::iter_swap(__stdpar::at(first, index), __stdpar::at(other, index));
    });
    return __stdpar::at(other, count);
  }
}

template <class It> FALX_ALGORITHM void reverse(__stdpar::site policy, It first, It last) noexcept {
  FALX_PARALLEL_OVER((It), std::reverse(first, last)) {
    const size_t count = __stdpar::length(first, last);
    __stdpar::each_index(policy, count / 2, [=](size_t index) {
      std::iter_swap(__stdpar::at(first, index), __stdpar::at(first, count - 1 - index));
    });
  }
}

template <class In, class Out>
FALX_ALGORITHM Out reverse_copy(__stdpar::site policy, In first, In last, Out out) noexcept {
  FALX_PARALLEL_OVER((In, Out), std::reverse_copy(first, last, out)) {
    const size_t count = __stdpar::length(first, last);
    __stdpar::each_index(policy, count, [=](size_t index) {
      *__stdpar::at(out, index) = *__stdpar::at(first, count - 1 - index);
    });
    return __stdpar::at(out, count);
  }
}

template <class It> FALX_ALGORITHM It rotate(__stdpar::site policy, It first, It middle, It last) noexcept {
  FALX_PARALLEL_OVER((It), std::rotate(first, middle, last)) {
    std::reverse(policy, first, middle);
    std::reverse(policy, middle, last);
    std::reverse(policy, first, last);
    return first + (last - middle);
  }
}

template <class In, class Out>
FALX_ALGORITHM Out rotate_copy(__stdpar::site policy, In first, In middle, In last, Out out) noexcept {
  policy.begin(__func__);
  return std::copy(policy, first, middle, std::copy(policy, middle, last, out));
}

#ifdef __cpp_lib_shift
template <class It>
FALX_ALGORITHM It shift_left(__stdpar::site policy, It first, It last,
                             __stdpar::difference_of<It> distance) noexcept {
  FALX_PARALLEL_OVER((It), std::shift_left(first, last, distance)) {
    return distance >= last - first ? first
           : distance == 0          ? last
                                    : std::rotate(policy, first, first + distance, last);
  }
}

template <class It>
FALX_ALGORITHM It shift_right(__stdpar::site policy, It first, It last,
                              __stdpar::difference_of<It> distance) noexcept {
  FALX_PARALLEL_OVER((It), std::shift_right(first, last, distance)) {
    return distance >= last - first ? last
           : distance == 0          ? first
                                    : std::rotate(policy, first, last - distance, last);
  }
}
#endif

template <class In, class Out, class Operation = minus<>>
FALX_ALGORITHM Out adjacent_difference(__stdpar::site policy, In first, In last, Out out,
                                       Operation operation = {}) noexcept {
  FALX_PARALLEL_OVER((In, Out), std::adjacent_difference(first, last, out, std::move(operation))) {
    const size_t count = __stdpar::length(first, last);
    __stdpar::each_index<Operation>(
        policy, count, [first, out, own = __stdpar::hold(operation)](size_t index) {
          if (index == 0)
            *__stdpar::at(out, index) = *__stdpar::at(first, index);
          else
            *__stdpar::at(out, index) =
                own.get()(*__stdpar::at(first, index), *__stdpar::at(first, index - 1));
        });
    return __stdpar::at(out, count);
  }
}

} // namespace std
