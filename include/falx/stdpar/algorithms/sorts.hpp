// Sorts, merges, and the operations on sorted ranges.
#pragma once

#include <falx/stdpar/algorithms/elementwise.hpp>
#include <falx/stdpar/device/merge_sort.hpp>
#include <falx/stdpar/device/radix_sort.hpp>
#include <falx/stdpar/host/sort.hpp>

namespace falx::stdpar {

inline constexpr const char *only_serial = "Falx has no parallel form of it";

template <class It, class T = value_of<It>>
inline constexpr bool is_contiguous =
    std::is_pointer_v<It> || std::is_same_v<It, typename std::vector<T>::iterator>
#ifdef __cpp_lib_ranges
    || std::contiguous_iterator<It>
#endif
    ;

// Null where the runtime gives the reason.
template <class It>
inline constexpr const char *why_not_sorted = !suits_tiles<value_of<It>> ? unsuited_for_tiles
                                              : !suits_kernels<It>       ? not_plain_data
                                                                         : nullptr;

// For a call that has been accepted.
template <bool IsStable, class T, class Less> bool sort_array(T *values, std::size_t count, Less &less) {
  if constexpr (suits_radix_sort<T, Less>)
    if (radix_sort_fits(count))
      return stdpar::radix_sort_on_device<radix_keys<T, Less, IsStable>>(values,
                                                                         static_cast<uint32_t>(count));
  return stdpar::merge_sort_on_device(values, count, less);
}

// Returns whether the range is sorted. One that is not an array is sorted in a copy.
template <bool IsStable, class It, class Less>
bool sort_on_device(const site &policy, It first, std::size_t count, Less &less) {
  using T = value_of<It>;
  if (count < 2) return true;
  if constexpr (why_not_sorted<It> != nullptr) {
    return false;
  } else if constexpr (is_contiguous<It>) {
    T *const values = std::addressof(*first);
    if (!stdpar::is_accepted(policy.over(count),
                             tile_sort_kernel<T, Less>{values, values, count, stdpar::hold(less)}))
      return false;
    const bool is_sorted = stdpar::sort_array<IsStable>(values, count, less);
    falx_stdpar_wait();
    return is_sorted;
  } else {
    const auto gather = [first](T *to) {
      return [=](std::size_t index) { stdpar::construct(to[index], std::move(*stdpar::at(first, index))); };
    };
    if (!stdpar::is_accepted(policy.over(count),
                             tile_sort_kernel<T, Less>{nullptr, nullptr, count, stdpar::hold(less)}) ||
        !stdpar::is_accepted(policy.over(count), range_kernel<decltype(gather(nullptr))>{gather(nullptr)}))
      return false;
    const auto room = stdpar::make_temporary<T>(count);
    T *const values = room.get();
    if (!values) return false;
    stdpar::each_index(policy, count, gather(values));
    const bool is_sorted = stdpar::sort_on_device<IsStable>(policy, values, count, less);
    stdpar::each_index(policy, count,
                       [=](std::size_t index) { *stdpar::at(first, index) = std::move(values[index]); });
    return is_sorted;
  }
}

template <bool IsStable, class It, class Less>
void sort_elements(site policy, It first, std::size_t count, Less &less) {
  policy.fewest_for_threads = 2048;
  if (stdpar::sort_on_device<IsStable>(policy, first, count, less)) return;
  const call work = policy.over(count);
  stdpar::sort_on_host<IsStable>(first, count, falx_stdpar_threads(&work, nullptr, why_not_sorted<It>), less);
}

template <class In, class Other, class Out, class Less> struct merge_job {
  static constexpr std::size_t outputs_of_item = 8;

  // Makes these elements of the output.
  void make(std::size_t begin, std::size_t end) const {
    std::size_t left = stdpar::split_merge(first, count, other, other_count, begin, less.get()),
                right = begin - left;
    for (; begin < end; ++begin) {
      if (right < other_count &&
          (left == count || less.get()(*stdpar::at(other, right), *stdpar::at(first, left))))
        *stdpar::at(out, begin) = *stdpar::at(other, right++);
      else
        *stdpar::at(out, begin) = *stdpar::at(first, left++);
    }
  }
  void operator()(std::size_t item) const {
    const std::size_t begin = item * outputs_of_item;
    make(begin, begin + elements_in_tile(count + other_count, begin, outputs_of_item));
  }

  In first;
  Other other;
  Out out;
  std::size_t count, other_count;
  held<Less> less;
};

// The kernel has work-groups of its own, so that the CPU leaves it to the host's longer parts.
template <class Job> struct merge_items_kernel {
  static constexpr uint32_t group_size = 128;

  void operator()() const {
    if (const std::size_t item = __falx_global_id(0);
        item * Job::outputs_of_item < job.count + job.other_count)
      job(item);
  }

  Job job;
};

// A part's search reads the elements of others, so moved-from ones need a single part.
template <class In, class Other, class Out, class Less>
void merge_elements(call work, const merge_job<In, Other, Out, Less> &job) {
  using job_type = merge_job<In, Other, Out, Less>;
  constexpr bool moves = (std::is_rvalue_reference_v<decltype(*std::declval<In &>())> ||
                          std::is_rvalue_reference_v<decltype(*std::declval<Other &>())>) &&
                         !copies_as_bytes<value_of<In>>;
  if (work.count == 0) return;
  const char *reason = not_plain_data;
  if constexpr (moves) {
    work.fewest_for_threads = SIZE_MAX;
    reason = "it moves elements that are not plain data";
  } else if constexpr (suits_kernels<job_type>) {
    const merge_items_kernel<job_type> kernel{job};
    const kernel_launch launch =
        stdpar::launch_of(kernel, divide_up(work.count, job.outputs_of_item * kernel.group_size));
    if (falx_stdpar_launch(&work, &launch)) return falx_stdpar_wait();
    reason = nullptr;
  }
  stdpar::run_parts(work.count, parts_for(work.count, falx_stdpar_threads(&work, nullptr, reason)),
                    [&](std::size_t, std::size_t begin, std::size_t end) { job.make(begin, end); });
}

} // namespace falx::stdpar

namespace std {

template <class It, class Less = less<>>
FALX_ALGORITHM void sort(__stdpar::site policy, It first, It last, Less order = {}) noexcept {
  FALX_PARALLEL_OVER((It), std::sort(first, last, std::move(order))) {
    __stdpar::sort_elements<false>(policy, first, __stdpar::length(first, last), order);
  }
}

template <class It, class Less = less<>>
FALX_ALGORITHM void stable_sort(__stdpar::site policy, It first, It last, Less order = {}) noexcept {
  FALX_PARALLEL_OVER((It), std::stable_sort(first, last, std::move(order))) {
    __stdpar::sort_elements<true>(policy, first, __stdpar::length(first, last), order);
  }
}

// On the host, selecting a few elements on one thread is quicker than sorting all.
template <class It, class Less = less<>>
FALX_ALGORITHM void partial_sort(__stdpar::site policy, It first, It middle, It last,
                                 Less order = {}) noexcept {
  FALX_PARALLEL_OVER((It), std::partial_sort(first, middle, last, std::move(order))) {
    const size_t count = __stdpar::length(first, last);
    if (__stdpar::length(first, middle) > count / 64)
      return __stdpar::sort_elements<false>(policy, first, count, order);
    if (first == middle || __stdpar::sort_on_device<false>(policy, first, count, order)) return;
    __stdpar::note_serial(policy, __func__, __stdpar::why_not_sorted<It>);
    std::partial_sort(first, middle, last, std::move(order));
  }
}

template <class It, class Less = less<>>
FALX_ALGORITHM void nth_element(__stdpar::site policy, It first, It nth, It last, Less order = {}) noexcept {
  FALX_PARALLEL_OVER((It), std::nth_element(first, nth, last, std::move(order))) {
    if (nth == last || __stdpar::sort_on_device<false>(policy, first, __stdpar::length(first, last), order))
      return;
    __stdpar::note_serial(policy, __func__, __stdpar::why_not_sorted<It>);
    std::nth_element(first, nth, last, std::move(order));
  }
}

template <class In, class Out, class Less = less<>>
FALX_ALGORITHM Out partial_sort_copy(__stdpar::site policy, In first, In last, Out out, Out out_last,
                                     Less order = {}) noexcept {
  using T = __stdpar::value_of<Out>;
  FALX_SERIAL_UNLESS(
      (__stdpar::can_split<In, Out> && __stdpar::suits_tiles<T> && is_same_v<__stdpar::value_of<In>, T>),
      (__stdpar::can_split<In, Out> ? __stdpar::unsuited_for_tiles : __stdpar::cannot_split),
      std::partial_sort_copy(first, last, out, out_last, std::move(order))) {
    const size_t count = __stdpar::length(first, last),
                 wanted = (std::min)(count, __stdpar::length(out, out_last));
    const auto room = __stdpar::make_temporary<T>(count);
    if (!room) return std::partial_sort_copy(first, last, out, out_last, std::move(order));
    std::partial_sort(policy, room.get(), room.get() + wanted, std::copy(policy, first, last, room.get()),
                      std::move(order));
    return std::copy_n(policy, room.get(), wanted, out);
  }
}

template <class In, class Other, class Out, class Less = less<>>
FALX_ALGORITHM Out merge(__stdpar::site policy, In first, In last, Other other, Other other_last, Out out,
                         Less order = {}) noexcept {
  FALX_PARALLEL_OVER((In, Other, Out), std::merge(first, last, other, other_last, out, std::move(order))) {
    const size_t count = __stdpar::length(first, last), other_count = __stdpar::length(other, other_last);
    __stdpar::merge_elements(policy.over(count + other_count),
                             __stdpar::merge_job<In, Other, Out, Less>{first, other, out, count, other_count,
                                                                       __stdpar::hold(order)});
    return __stdpar::at(out, count + other_count);
  }
}

template <class It, class Less = less<>>
FALX_ALGORITHM void inplace_merge(__stdpar::site policy, It first, It middle, It last,
                                  Less order = {}) noexcept {
  using T = __stdpar::value_of<It>;
  FALX_SERIAL_UNLESS((__stdpar::can_split<It> && __stdpar::copies_as_bytes<T> && is_copy_assignable_v<T>),
                     __stdpar::can_split<It> ? "its elements are not plain data" : __stdpar::cannot_split,
                     std::inplace_merge(first, middle, last, std::move(order))) {
    const auto room = __stdpar::make_temporary<T>(__stdpar::length(first, last));
    if (!room) return std::inplace_merge(first, middle, last, std::move(order));
    T *const split = room.get() + (middle - first);
    std::merge(policy, room.get(), split, split, std::copy(policy, first, last, room.get()), first,
               std::move(order));
  }
}

template <class In, class Other, class Less = less<>>
FALX_ALGORITHM bool includes(__stdpar::site policy, In first, In last, Other other, Other other_last,
                             Less order = {}) noexcept {
  __stdpar::note_serial(policy, __func__, __stdpar::only_serial);
  return std::includes(first, last, other, other_last, std::move(order));
}

template <class In, class Other, class Out, class Less = less<>>
FALX_ALGORITHM Out set_union(__stdpar::site policy, In first, In last, Other other, Other other_last, Out out,
                             Less order = {}) noexcept {
  __stdpar::note_serial(policy, __func__, __stdpar::only_serial);
  return std::set_union(first, last, other, other_last, out, std::move(order));
}

template <class In, class Other, class Out, class Less = less<>>
FALX_ALGORITHM Out set_intersection(__stdpar::site policy, In first, In last, Other other, Other other_last,
                                    Out out, Less order = {}) noexcept {
  __stdpar::note_serial(policy, __func__, __stdpar::only_serial);
  return std::set_intersection(first, last, other, other_last, out, std::move(order));
}

template <class In, class Other, class Out, class Less = less<>>
FALX_ALGORITHM Out set_difference(__stdpar::site policy, In first, In last, Other other, Other other_last,
                                  Out out, Less order = {}) noexcept {
  __stdpar::note_serial(policy, __func__, __stdpar::only_serial);
  return std::set_difference(first, last, other, other_last, out, std::move(order));
}

template <class In, class Other, class Out, class Less = less<>>
FALX_ALGORITHM Out set_symmetric_difference(__stdpar::site policy, In first, In last, Other other,
                                            Other other_last, Out out, Less order = {}) noexcept {
  __stdpar::note_serial(policy, __func__, __stdpar::only_serial);
  return std::set_symmetric_difference(first, last, other, other_last, out, std::move(order));
}

} // namespace std
