// The algorithms that look for the first place where something holds.
#pragma once

#include <falx/stdpar/primitives.hpp>

namespace falx::stdpar {

template <bool FromEnd, class It, class Other, class Equal>
FALX_ALGORITHM It find_sequence(const site &policy, It first, It last, Other other, std::size_t size,
                                Equal &equal) {
  if (size > stdpar::length(first, last)) return last;
  const std::size_t latest = stdpar::length(first, last) - size;
  const std::size_t found =
      stdpar::find_index(policy, latest + 1, [=, own = stdpar::hold(equal)](std::size_t index) {
        const std::size_t start = FromEnd ? latest - index : index;
        std::size_t run = 0;
        while (run < size && own.get()(*stdpar::at(first, start + run), *stdpar::at(other, run))) ++run;
        return run == size;
      });
  return found > latest ? last : stdpar::at(first, FromEnd ? latest - found : found);
}

} // namespace falx::stdpar

namespace std {

template <class It, class Test>
FALX_ALGORITHM It find_if(__stdpar::site policy, It first, It last, Test test) noexcept {
  FALX_PARALLEL_OVER((It), std::find_if(first, last, std::move(test))) {
    return __stdpar::at(first, __stdpar::find_index(policy, __stdpar::length(first, last),
                                                    [first, passes = __stdpar::hold(test)](size_t index) {
                                                      return static_cast<bool>(
                                                          passes.get()(*__stdpar::at(first, index)));
                                                    }));
  }
}

template <class It, class Test>
FALX_ALGORITHM It find_if_not(__stdpar::site policy, It first, It last, Test test) noexcept {
  policy.begin(__func__);
  return std::find_if(policy, first, last, __stdpar::negated(test));
}

template <class It, class T>
FALX_ALGORITHM It find(__stdpar::site policy, It first, It last, const T &value) noexcept {
  policy.begin(__func__);
  return std::find_if(policy, first, last, __stdpar::equals(value));
}

template <class It, class Test>
FALX_ALGORITHM bool any_of(__stdpar::site policy, It first, It last, Test test) noexcept {
  policy.begin(__func__);
  return std::find_if(policy, first, last, std::move(test)) != last;
}

template <class It, class Test>
FALX_ALGORITHM bool none_of(__stdpar::site policy, It first, It last, Test test) noexcept {
  policy.begin(__func__);
  return std::find_if(policy, first, last, std::move(test)) == last;
}

template <class It, class Test>
FALX_ALGORITHM bool all_of(__stdpar::site policy, It first, It last, Test test) noexcept {
  policy.begin(__func__);
  return std::find_if_not(policy, first, last, std::move(test)) == last;
}

template <class It, class Test>
FALX_ALGORITHM bool is_partitioned(__stdpar::site policy, It first, It last, Test test) noexcept {
  policy.begin(__func__);
  return std::none_of(policy, std::find_if_not(policy, first, last, test), last, test);
}

template <class It, class Equal = equal_to<>>
FALX_ALGORITHM It adjacent_find(__stdpar::site policy, It first, It last, Equal equal = {}) noexcept {
  FALX_PARALLEL_OVER((It), std::adjacent_find(first, last, std::move(equal))) {
    if (first == last) return last;
    const size_t pairs = __stdpar::length(first, last) - 1;
    const size_t found =
        __stdpar::find_index(policy, pairs, [first, own = __stdpar::hold(equal)](size_t index) {
          return static_cast<bool>(own.get()(*__stdpar::at(first, index), *__stdpar::at(first, index + 1)));
        });
    return found == pairs ? last : __stdpar::at(first, found);
  }
}

template <class It, class Less = less<>>
FALX_ALGORITHM It is_sorted_until(__stdpar::site policy, It first, It last, Less order = {}) noexcept {
  policy.begin(__func__);
  It found =
      std::adjacent_find(policy, first, last, [own = __stdpar::hold(order)](auto &&earlier, auto &&later) {
        return own.get()(later, earlier);
      });
  return found == last ? last : ++found;
}

template <class It, class Less = less<>>
FALX_ALGORITHM bool is_sorted(__stdpar::site policy, It first, It last, Less order = {}) noexcept {
  policy.begin(__func__);
  return std::is_sorted_until(policy, first, last, std::move(order)) == last;
}

template <class It, class Less = less<>>
FALX_ALGORITHM It is_heap_until(__stdpar::site policy, It first, It last, Less order = {}) noexcept {
  FALX_PARALLEL_OVER((It), std::is_heap_until(first, last, std::move(order))) {
    return __stdpar::at(first, __stdpar::find_index(policy, __stdpar::length(first, last),
                                                    [first, own = __stdpar::hold(order)](size_t index) {
                                                      return index > 0 &&
                                                             own.get()(*__stdpar::at(first, (index - 1) / 2),
                                                                       *__stdpar::at(first, index));
                                                    }));
  }
}

template <class It, class Less = less<>>
FALX_ALGORITHM bool is_heap(__stdpar::site policy, It first, It last, Less order = {}) noexcept {
  policy.begin(__func__);
  return std::is_heap_until(policy, first, last, std::move(order)) == last;
}

template <class It, class Other, class Equal = equal_to<>>
FALX_ALGORITHM pair<It, Other> mismatch(__stdpar::site policy, It first, It last, Other other,
                                        Equal equal = {}) noexcept {
  FALX_PARALLEL_OVER((It, Other), std::mismatch(first, last, other, std::move(equal))) {
    const size_t found = __stdpar::find_index(
        policy, __stdpar::length(first, last), [first, other, own = __stdpar::hold(equal)](size_t index) {
          return !own.get()(*__stdpar::at(first, index), *__stdpar::at(other, index));
        });
    return {__stdpar::at(first, found), __stdpar::at(other, found)};
  }
}

template <class It, class Other, class Equal = equal_to<>>
FALX_ALGORITHM pair<It, Other> mismatch(__stdpar::site policy, It first, It last, Other other,
                                        Other other_last, Equal equal = {}) noexcept {
  FALX_PARALLEL_OVER((It, Other), std::mismatch(first, last, other, other_last, std::move(equal))) {
    const size_t count = (std::min)(__stdpar::length(first, last), __stdpar::length(other, other_last));
    return std::mismatch(policy, first, __stdpar::at(first, count), other, std::move(equal));
  }
}

template <class It, class Other, class Equal = equal_to<>>
FALX_ALGORITHM bool equal(__stdpar::site policy, It first, It last, Other other, Equal same = {}) noexcept {
  policy.begin(__func__);
  return std::mismatch(policy, first, last, other, std::move(same)).first == last;
}

template <class It, class Other, class Equal = equal_to<>>
FALX_ALGORITHM bool equal(__stdpar::site policy, It first, It last, Other other, Other other_last,
                          Equal same = {}) noexcept {
  FALX_PARALLEL_OVER((It, Other), std::equal(first, last, other, other_last, std::move(same))) {
    return __stdpar::length(first, last) == __stdpar::length(other, other_last) &&
           std::equal(policy, first, last, other, std::move(same));
  }
}

template <class It, class Other, class Less = less<>>
FALX_ALGORITHM bool lexicographical_compare(__stdpar::site policy, It first, It last, Other other,
                                            Other other_last, Less order = {}) noexcept {
  policy.begin(__func__);
  auto found = std::mismatch(policy, first, last, other, other_last,
                             [own = __stdpar::hold(order)](auto &&left, auto &&right) {
                               return !own.get()(left, right) && !own.get()(right, left);
                             });
  return found.second != other_last && (found.first == last || order(*found.first, *found.second));
}

template <class It, class Other, class Equal = equal_to<>>
FALX_ALGORITHM It find_first_of(__stdpar::site policy, It first, It last, Other other, Other other_last,
                                Equal equal = {}) noexcept {
  policy.begin(__func__);
  return std::find_if(policy, first, last, [other, other_last, own = __stdpar::hold(equal)](auto &&element) {
    for (Other wanted = other; wanted != other_last; ++wanted)
      if (own.get()(element, *wanted)) return true;
    return false;
  });
}

template <class It, class Other, class Equal = equal_to<>>
FALX_ALGORITHM It search(__stdpar::site policy, It first, It last, Other other, Other other_last,
                         Equal equal = {}) noexcept {
  FALX_PARALLEL_OVER((It, Other), std::search(first, last, other, other_last, std::move(equal))) {
    return __stdpar::find_sequence<false>(policy, first, last, other, __stdpar::length(other, other_last),
                                          equal);
  }
}

template <class It, class Other, class Equal = equal_to<>>
FALX_ALGORITHM It find_end(__stdpar::site policy, It first, It last, Other other, Other other_last,
                           Equal equal = {}) noexcept {
  FALX_PARALLEL_OVER((It, Other), std::find_end(first, last, other, other_last, std::move(equal))) {
    return __stdpar::find_sequence<true>(policy, first, last, other, __stdpar::length(other, other_last),
                                         equal);
  }
}

// Only the first of a run of matches counts the rest, which keeps the work linear.
template <class It, class Size, class T, class Equal = equal_to<>>
FALX_ALGORITHM It search_n(__stdpar::site policy, It first, It last, Size count, const T &value,
                           Equal equal = {}) noexcept {
  FALX_PARALLEL_OVER((It), std::search_n(first, last, count, value, std::move(equal))) {
    const size_t wanted = __stdpar::at_least_zero(count), total = __stdpar::length(first, last);
    if (wanted == 0) return first;
    if (wanted > total) return last;
    const auto matches = [first, own = __stdpar::hold(equal), sought = __stdpar::hold(value)](size_t index) {
      return static_cast<bool>(own.get()(*__stdpar::at(first, index), sought.get()));
    };
    const size_t found = __stdpar::find_index(policy, total - wanted + 1, [matches, wanted](size_t start) {
      if (start > 0 && matches(start - 1)) return false;
      size_t run = 0;
      while (run < wanted && matches(start + run)) ++run;
      return run == wanted;
    });
    return found > total - wanted ? last : __stdpar::at(first, found);
  }
}

} // namespace std
