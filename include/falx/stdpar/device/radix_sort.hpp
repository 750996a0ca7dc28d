// Sorts numbers on the device, with one pass over them for each byte (Onesweep: Adinets and Merrill, 2022).
#pragma once

#include <falx/stdpar/device/kernel.hpp>
#include <falx/stdpar/radix_keys.hpp>

#include <utility>

namespace falx::stdpar {

// Counts how often each digit occurs at each position.
template <class Keys> struct histogram_kernel {
  static constexpr uint32_t group_size = 256;
  static constexpr uint32_t items = 16;
  static constexpr uint32_t positions = sizeof(typename Keys::key);

  void operator()() const {
    uint32_t *const seen = local_array<uint32_t, positions * radix_digits>();
    const uint32_t own = __falx_local_id(0);
    const auto note = [&](typename Keys::value number) {
#pragma unroll
      for (uint32_t position = 0; position < positions; ++position)
        stdpar::atomically<atomic_operation::add, atomic_scope::work_group>(
            seen + position * radix_digits + Keys::digit(Keys::from(number), position), 1);
    };
    for (uint32_t position = 0; position < positions; ++position) seen[position * radix_digits + own] = 0;
    __falx_group_barrier();
    const auto step = static_cast<uint32_t>(__falx_group_count(0)) * group_size * items;
    for (uint32_t start = __falx_group_id(0) * group_size * items; start < count; start += step) {
      if (count - start < group_size * items) {
        for (uint32_t index = start + own; index < count; index += group_size) note(values[index]);
        break;
      }
      typename Keys::value loaded[items];
#pragma unroll
      for (uint32_t item = 0; item < items; ++item) loaded[item] = (values + start + own)[item * group_size];
#pragma unroll
      for (uint32_t item = 0; item < items; ++item) note(loaded[item]);
    }
    __falx_group_barrier();
    for (uint32_t place = own; place < positions * radix_digits; place += group_size)
      if (seen[place] > 0) stdpar::atomically<atomic_operation::add>(histograms + place, seen[place]);
  }

  const typename Keys::value *values;
  uint32_t *histograms;
  uint32_t count;
};

// Moves the numbers into the order of one digit, and keeps the order of those that share it. A team is 32
// work-items of a sub-group, which have a run of the tile.
template <class Keys> struct radix_pass_kernel {
  using key = typename Keys::key;
  static constexpr uint32_t group_size = radix_digits;
  static constexpr uint32_t team_size = 32, teams = group_size / team_size;
  static constexpr uint32_t items = sizeof(key) == 8 ? 15 : 28;
  static constexpr uint32_t tile_size = group_size * items;
  // A tile's record for a digit is a count with one of these.
  static constexpr uint32_t is_total = 1U << 30, is_prefix = 1U << 31;

  void operator()() const {
    key *const tile = local_array<key, tile_size>();
    uint32_t *const places = local_array<uint32_t, teams * radix_digits>(); // of each team's next such digit
    const uint32_t own = __falx_local_id(0), lane = own % team_size;
    uint32_t *const team_places = places + own / team_size * radix_digits;
    // A bit for each of the team's lanes that has the digit in the current round.
    uint32_t *const holders = local_array<uint32_t, teams * radix_digits>() + own / team_size * radix_digits;
#pragma unroll
    for (uint32_t digit = 0; digit < radix_digits; digit += team_size)
      team_places[digit + lane] = holders[digit + lane] = 0;
    // Read from here, it makes the compiler work out the digits again rather than keep them in registers.
    uint32_t *const stored_position = local_array<uint32_t, 1>();
    if (own == 0) *stored_position = position;
    const uint32_t number = stdpar::take_tile(counter);
    const uint32_t present = elements_in_tile(count, number * tile_size, tile_size);

    // The last tile is filled up with keys that sort last.
    key keys[items];
    const uint32_t first = (own - lane) * items + lane;
    const typename Keys::value *source = from + number * tile_size + first;
    if (present == tile_size) {
#pragma unroll
      for (uint32_t item = 0; item < items; ++item) keys[item] = Keys::from(source[item * team_size]);
    } else {
#pragma unroll
      for (uint32_t item = 0; item < items; ++item)
        keys[item] = first + item * team_size < present ? Keys::from(source[item * team_size]) : Keys::ones;
    }
#pragma unroll
    for (uint32_t item = 0; item < items; ++item)
      stdpar::atomically<atomic_operation::add, atomic_scope::work_group>(
          team_places + Keys::digit(keys[item], position), 1);
    __falx_group_barrier();

    // From here on, a work-item also stands for the digit that is its id.
    uint32_t *const record = records + std::size_t{number} * radix_digits + own;
    uint32_t total = 0;
#pragma unroll
    for (uint32_t team = 0; team < teams; ++team) total += places[team * radix_digits + own];
    if (number > 0) stdpar::atomically<atomic_operation::store>(record, is_total | total);
    const uint32_t start = sum_before(total);
    uint32_t earlier = 0; // keys that come before this tile's with that digit
    if (number == 0) {
      __falx_group_barrier();
      earlier = sum_before(histogram[own]);
      stdpar::atomically<atomic_operation::store>(record, is_prefix | (earlier + total));
    }
    uint32_t next = start;
#pragma unroll
    for (uint32_t team = 0; team < teams; ++team)
      next += std::exchange(places[team * radix_digits + own], next);
    __falx_group_barrier();

    const uint32_t same_position = *stored_position;
#pragma unroll
    for (uint32_t item = 0; item < items; ++item) {
      const uint32_t digit = Keys::digit(keys[item], same_position);
      stdpar::atomically<atomic_operation::bit_or, atomic_scope::work_group>(holders + digit, 1U << lane);
      __falx_sub_group_barrier();
      const uint32_t peers = holders[digit];
      const uint32_t place = team_places[digit] + __builtin_popcount(peers & ((1U << lane) - 1));
      __falx_sub_group_barrier();
      if (peers >> lane == 1) {
        team_places[digit] = place + 1;
        holders[digit] = 0;
      }
      __falx_sub_group_barrier();
      tile[place] = keys[item];
    }

    uint32_t *const shifts = local_array<uint32_t, radix_digits>(); // from the tile to the output
    if (number > 0) {
      earlier = look_back(record);
      stdpar::atomically<atomic_operation::store>(record, is_prefix | (earlier + total));
    }
    shifts[own] = earlier - start;
    __falx_group_barrier();
    stdpar::visit_tile<group_size, items>(present, [&](uint32_t place) {
      const key sorted = tile[place];
      to[shifts[Keys::digit(sorted, position)] + place] = Keys::to_value(sorted);
    });
  }

  // The sum over the group's earlier work-items. It has a barrier.
  static uint32_t sum_before(uint32_t value) {
    uint32_t *const totals = local_array<uint32_t, teams>();
    const uint32_t own = __falx_local_id(0), lanes = __falx_sub_group_capacity();
    uint32_t sum = stdpar::scan_lanes(value, std::plus<uint32_t>());
    if (own % lanes == lanes - 1) totals[own / lanes] = sum;
    __falx_group_barrier();
#pragma unroll
    for (uint32_t earlier = 0; earlier < teams; ++earlier) sum += earlier < own / lanes ? totals[earlier] : 0;
    return sum - value;
  }

  static uint32_t look_back(uint32_t *record) {
    for (uint32_t sum = 0;;) {
      const uint32_t found = stdpar::atomically<atomic_operation::load>(record - radix_digits);
      sum += found % is_total;
      if (found >= is_prefix) return sum;
      if (found != 0) record -= radix_digits;
    }
  }

  const typename Keys::value *from;
  typename Keys::value *to;
  const uint32_t *histogram;
  uint32_t *counter, *records;
  uint32_t count, position;
};

// Whether it could run an accepted call.
inline bool radix_sort_fits(std::size_t count) {
  return count < (std::size_t{1} << 30) - (1 << 16) && falx_stdpar_limits().sub_group_size >= 32;
}

// For a call that has been accepted. If it returns false, the values are as they were.
template <class Keys> bool radix_sort_on_device(typename Keys::value *values, uint32_t count) {
  using value = typename Keys::value;
  using pass_kernel = radix_pass_kernel<Keys>;
  using counting_kernel = histogram_kernel<Keys>;
  constexpr uint32_t passes = sizeof(value) + sizeof(value) % 2; // the last must write to `values`
  const std::size_t tiles = divide_up(count, pass_kernel::tile_size);
  const std::size_t words_in_pass = (2 + tiles) * radix_digits; // a histogram, the counter, and the records
  const std::size_t zeroed = passes * words_in_pass * sizeof(uint32_t);
  auto *histograms = static_cast<uint32_t *>(falx_stdpar_scratch(zeroed + count * sizeof(value), zeroed));
  if (!histograms) return false;
  value *other = reinterpret_cast<value *>(histograms + passes * words_in_pass);
  const std::size_t groups = std::min<std::size_t>(tiles, 8 * falx_stdpar_limits().compute_units);
  if (!stdpar::launch_accepted(counting_kernel{values, histograms, count}, groups)) return false;
  uint32_t *counter = histograms + passes * radix_digits;
  for (uint32_t pass = 0; pass < passes; ++pass, counter += (1 + tiles) * radix_digits) {
    const uint32_t position = pass % sizeof(value);
    const pass_kernel kernel{
        values, other,   histograms + position * radix_digits, counter, counter + radix_digits,
        count,  position};
    if (!stdpar::launch_accepted(kernel, tiles)) return false;
    std::swap(values, other);
  }
  return true;
}

} // namespace falx::stdpar
