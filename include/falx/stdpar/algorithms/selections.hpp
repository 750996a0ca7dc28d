// The algorithms that keep some elements, or set them apart from the others.
#pragma once

#include <falx/stdpar/primitives.hpp>

namespace falx::stdpar {

template <class It, class Test> auto test_at(It first, Test &test) {
  return [first, passes = stdpar::hold(test)](std::size_t index) {
    return static_cast<bool>(passes.get()(*stdpar::at(first, index)));
  };
}

template <class It, class Equal> auto starts_run(It first, Equal &equal) {
  return [first, own = stdpar::hold(equal)](std::size_t index) {
    return index == 0 || !own.get()(*stdpar::at(first, index - 1), *stdpar::at(first, index));
  };
}

template <class In, class Out> auto copy_kept(In first, Out out) {
  return [=](std::size_t index, bool is_kept, std::size_t before) {
    if (is_kept) *stdpar::at(out, before) = *stdpar::at(first, index);
  };
}

// Moves the kept elements to the front, and with `KeepsRest` the others behind them. It returns how many are
// kept, or nothing if there is no memory for the way through a temporary array. The rest fill that from its
// end.
template <bool KeepsRest, class It, class Keep>
std::optional<std::size_t> select_in_place(const site &policy, It first, std::size_t count,
                                           const Keep &keep) {
  const auto room = stdpar::make_temporary<value_of<It>>(count);
  value_of<It> *const moved = room.get();
  if (!moved) return std::nullopt;
  const std::size_t kept =
      stdpar::select_indices(policy, count, keep, [=](std::size_t index, bool is_kept, std::size_t before) {
        if (is_kept || KeepsRest)
          stdpar::construct(moved[is_kept ? before : count - 1 - (index - before)],
                            std::move(*stdpar::at(first, index)));
      });
  stdpar::each_index(policy, KeepsRest ? count : kept, [=](std::size_t index) {
    value_of<It> *const source = moved + (index < kept ? index : count - 1 - (index - kept));
    *stdpar::at(first, index) = std::move(*source);
    std::destroy_at(source);
  });
  return kept;
}

} // namespace falx::stdpar

namespace std {

template <class In, class Out, class Test>
FALX_ALGORITHM Out copy_if(__stdpar::site policy, In first, In last, Out out, Test test) noexcept {
  FALX_PARALLEL_OVER((In, Out), std::copy_if(first, last, out, std::move(test))) {
    return __stdpar::at(out, __stdpar::select_indices(policy, __stdpar::length(first, last),
                                                      __stdpar::test_at(first, test),
                                                      __stdpar::copy_kept(first, out)));
  }
}

template <class In, class Out, class Test>
FALX_ALGORITHM Out remove_copy_if(__stdpar::site policy, In first, In last, Out out, Test test) noexcept {
  policy.begin(__func__);
  return std::copy_if(policy, first, last, out, __stdpar::negated(test));
}

template <class In, class Out, class T>
FALX_ALGORITHM Out remove_copy(__stdpar::site policy, In first, In last, Out out, const T &value) noexcept {
  policy.begin(__func__);
  return std::remove_copy_if(policy, first, last, out, __stdpar::equals(value));
}

template <class In, class Out, class Equal = equal_to<>>
FALX_ALGORITHM Out unique_copy(__stdpar::site policy, In first, In last, Out out, Equal equal = {}) noexcept {
  FALX_PARALLEL_OVER((In, Out), std::unique_copy(first, last, out, std::move(equal))) {
    return __stdpar::at(out, __stdpar::select_indices(policy, __stdpar::length(first, last),
                                                      __stdpar::starts_run(first, equal),
                                                      __stdpar::copy_kept(first, out)));
  }
}

template <class In, class Passed, class Failed, class Test>
FALX_ALGORITHM pair<Passed, Failed> partition_copy(__stdpar::site policy, In first, In last, Passed passed,
                                                   Failed failed, Test test) noexcept {
  FALX_PARALLEL_OVER((In, Passed, Failed),
                     std::partition_copy(first, last, passed, failed, std::move(test))) {
    const size_t count = __stdpar::length(first, last);
    const size_t kept = __stdpar::select_indices(
        policy, count, __stdpar::test_at(first, test), [=](size_t index, bool is_kept, size_t before) {
          if (is_kept)
            *__stdpar::at(passed, before) = *__stdpar::at(first, index);
          else
            *__stdpar::at(failed, index - before) = *__stdpar::at(first, index);
        });
    return {__stdpar::at(passed, kept), __stdpar::at(failed, count - kept)};
  }
}

template <class It, class Test>
FALX_ALGORITHM It remove_if(__stdpar::site policy, It first, It last, Test test) noexcept {
  FALX_PARALLEL_OVER((It), std::remove_if(first, last, std::move(test))) {
    auto fails = __stdpar::negated(test);
    const auto kept = __stdpar::select_in_place<false>(policy, first, __stdpar::length(first, last),
                                                       __stdpar::test_at(first, fails));
    return kept ? __stdpar::at(first, *kept) : std::remove_if(first, last, std::move(test));
  }
}

template <class It, class T>
FALX_ALGORITHM It remove(__stdpar::site policy, It first, It last, const T &value) noexcept {
  policy.begin(__func__);
  return std::remove_if(policy, first, last, __stdpar::equals(value));
}

template <class It, class Test>
FALX_ALGORITHM It stable_partition(__stdpar::site policy, It first, It last, Test test) noexcept {
  FALX_PARALLEL_OVER((It), std::stable_partition(first, last, std::move(test))) {
    const auto kept = __stdpar::select_in_place<true>(policy, first, __stdpar::length(first, last),
                                                      __stdpar::test_at(first, test));
    return kept ? __stdpar::at(first, *kept) : std::stable_partition(first, last, std::move(test));
  }
}

template <class It, class Test>
FALX_ALGORITHM It partition(__stdpar::site policy, It first, It last, Test test) noexcept {
  FALX_PARALLEL_OVER((It), std::partition(first, last, std::move(test))) {
    const auto kept = __stdpar::select_in_place<true>(policy, first, __stdpar::length(first, last),
                                                      __stdpar::test_at(first, test));
    return kept ? __stdpar::at(first, *kept) : std::partition(first, last, std::move(test));
  }
}

// The runs are found first, as an element may have been moved away when its neighbour's turn comes.
template <class It, class Equal = equal_to<>>
FALX_ALGORITHM It unique(__stdpar::site policy, It first, It last, Equal equal = {}) noexcept {
  FALX_PARALLEL_OVER((It), std::unique(first, last, std::move(equal))) {
    const size_t count = __stdpar::length(first, last);
    if (const auto room = __stdpar::make_temporary<uint8_t>(count)) {
      uint8_t *const starts = room.get();
      __stdpar::each_index(policy, count,
                           [starts, is_start = __stdpar::starts_run(first, equal)](size_t index) {
                             starts[index] = is_start(index);
                           });
      if (const auto kept = __stdpar::select_in_place<false>(
              policy, first, count, [starts](size_t index) { return starts[index] != 0; }))
        return __stdpar::at(first, *kept);
    }
    return std::unique(first, last, std::move(equal));
  }
}

} // namespace std
