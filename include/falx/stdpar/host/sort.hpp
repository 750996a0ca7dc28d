// Sorts on the host's threads: numbers by their digits, and all else by merging sorted parts.
#pragma once

#include <falx/stdpar/host/threads.hpp>
#include <falx/stdpar/radix_keys.hpp>

#include <array>
#include <utility>

namespace falx::stdpar {

using digit_counts = std::array<std::size_t, radix_digits>;

// Moves the numbers into the order of one digit, unless they all have the same.
template <class Keys, class From, class To>
bool radix_pass_on_host(From from, To to, std::size_t count, uint32_t position,
                        std::vector<digit_counts> &parts) {
  const auto digit_at = [=](std::size_t index) {
    return Keys::digit(Keys::from(*stdpar::at(from, index)), position);
  };
  stdpar::run_parts(count, parts.size(), [&](std::size_t part, std::size_t begin, std::size_t end) {
    digit_counts seen{};
    for (std::size_t index = begin; index < end; ++index) ++seen[digit_at(index)];
    parts[part] = seen;
  });
  for (std::size_t digit = 0, next = 0; digit < radix_digits; ++digit) {
    const std::size_t start = next;
    for (digit_counts &part : parts) next += std::exchange(part[digit], next);
    if (next - start == count) return false;
  }
  stdpar::run_parts(count, parts.size(), [&](std::size_t part, std::size_t begin, std::size_t end) {
    digit_counts places = parts[part];
    for (std::size_t index = begin; index < end; ++index)
      *stdpar::at(to, places[digit_at(index)]++) = *stdpar::at(from, index);
  });
  return true;
}

template <class Keys, class Iterator>
void radix_sort_on_host(Iterator first, typename Keys::value *other, std::size_t count, std::size_t threads) {
  std::vector<digit_counts> parts(std::clamp<std::size_t>(count / 8192, 1, threads));
  bool is_in_other = false;
  for (uint32_t position = 0; position < sizeof(*other); ++position)
    is_in_other ^= is_in_other ? stdpar::radix_pass_on_host<Keys>(other, first, count, position, parts)
                               : stdpar::radix_pass_on_host<Keys>(first, other, count, position, parts);
  if (is_in_other)
    stdpar::each_index_on_host(count, threads,
                               [=](std::size_t index) { *stdpar::at(first, index) = other[index]; });
}

// Merges neighbouring runs, each of `width` of the `parts`. A task makes one part of the output.
template <class From, class To, class Less>
void merge_runs_on_host(From from, To to, std::size_t count, std::size_t parts, std::size_t width,
                        Less &less) {
  const auto start_of = [=](std::size_t part) { return start_of_part(count, parts, part); };
  // All are found first, as the tasks leave moved-from elements behind.
  const std::unique_ptr<std::size_t[]> splits(new std::size_t[parts]);
  for (std::size_t part = 0; part < parts; ++part) {
    const std::size_t pair = part & -(2 * width), start = start_of(pair), middle = start_of(pair + width);
    splits[part] =
        start + stdpar::split_merge(stdpar::at(from, start), middle - start, stdpar::at(from, middle),
                                    start_of(pair + 2 * width) - middle, start_of(part) - start, less);
  }
  stdpar::run_parts(count, parts, [&](std::size_t part, std::size_t begin, std::size_t end) {
    const std::size_t middle = start_of((part & -(2 * width)) + width);
    const std::size_t left_end = (part + 1) % (2 * width) == 0 ? middle : splits[part + 1];
    const std::size_t right_end = middle + end - left_end;
    std::size_t left = splits[part], right = middle + begin - left;
    To next = stdpar::at(to, begin);
    for (; left < left_end && right < right_end; ++next) {
      const bool takes_right = static_cast<bool>(less(*stdpar::at(from, right), *stdpar::at(from, left)));
      *next = std::move(*stdpar::at(from, takes_right ? right : left));
      right += takes_right;
      left += !takes_right;
    }
    next = std::move(stdpar::at(from, left), stdpar::at(from, left_end), next);
    std::move(stdpar::at(from, right), stdpar::at(from, right_end), next);
  });
}

template <bool IsStable, class Iterator, class Less>
void sort_serially(Iterator first, Iterator last, Less &less) {
  if constexpr (IsStable)
    std::stable_sort(first, last, std::ref(less));
  else
    std::sort(first, last, std::ref(less));
}

template <bool IsStable, class Iterator, class Less>
void sort_on_host(Iterator first, std::size_t count, std::size_t threads, Less &less) {
  using T = value_of<Iterator>;
  const bool by_digits = suits_radix_sort<T, Less> && count >= 512 * sizeof(T);
  const temporary<T> room = by_digits || threads > 1 ? stdpar::make_temporary<T>(count, false) : nullptr;
  T *const other = room.get();
  if (!other) return stdpar::sort_serially<IsStable>(first, stdpar::at(first, count), less);
  if constexpr (suits_radix_sort<T, Less>) {
    stdpar::radix_sort_on_host<radix_keys<T, Less, IsStable>>(first, other, count, threads);
  } else {
    std::size_t parts = 8; // an odd number of passes ends where the elements came from
    while (parts < 2 * threads) parts *= 4;
    stdpar::run_parts(count, parts, [&](std::size_t, std::size_t begin, std::size_t end) {
      stdpar::sort_serially<IsStable>(stdpar::at(first, begin), stdpar::at(first, end), less);
      std::uninitialized_move(stdpar::at(first, begin), stdpar::at(first, end), other + begin);
    });
    stdpar::merge_runs_on_host(other, first, count, parts, 1, less);
    for (std::size_t width = 2; width < parts; width *= 4) {
      stdpar::merge_runs_on_host(first, other, count, parts, width, less);
      stdpar::merge_runs_on_host(other, first, count, parts, 2 * width, less);
    }
    if constexpr (!std::is_trivially_destructible_v<T>)
      stdpar::each_index_on_host(count, threads, [=](std::size_t index) { std::destroy_at(other + index); });
  }
}

} // namespace falx::stdpar
