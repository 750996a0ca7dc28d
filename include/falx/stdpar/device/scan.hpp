// Scans on the device in one pass, by decoupled look-back (Merrill and Garland, 2016).
//
// A tile adds up the totals of earlier ones from left to right, starting at any whose prefix is known. That
// gives the same bits wherever it starts, so floating-point results do not depend on timing.
#pragma once

#include <falx/stdpar/device/kernel.hpp>

namespace falx::stdpar {

// What the tiles have published. Each word has 32 bits of a value beside its state, so no fence is needed.
template <class T> struct tile_records {
  enum state : uint32_t { nothing, total, prefix };
  static constexpr uint32_t words = divide_up(sizeof(T), 4);
  static constexpr uint32_t window = 256; // the most tiles that one looks back over

  void publish(uint32_t tile, state what, const T &value) const {
    uint32_t bits[words] = {};
    __builtin_memcpy(bits, static_cast<const void *>(&value), sizeof(T));
    for (uint32_t word = 0; word < words; ++word)
      stdpar::atomically<atomic_operation::store>(all + std::size_t{tile} * words + word,
                                                  uint64_t{what} << 32 | bits[word]);
  }

  uint32_t read(uint32_t tile, uint32_t (&bits)[words]) const {
    uint32_t common = total | prefix;
    for (uint32_t word = 0; word < words; ++word) {
      const uint64_t both =
          stdpar::atomically<atomic_operation::load>(all + std::size_t{tile} * words + word);
      bits[word] = static_cast<uint32_t>(both);
      common &= both >> 32;
    }
    return common;
  }

  // Combines all tiles before this one. A whole sub-group calls it.
  template <class Operation> T look_back(uint32_t tile, const Operation &operation) const {
    T *found = local_array<T, window>(); // the nearest first
    const uint32_t lanes = __falx_sub_group_capacity(), lane = __falx_local_id(0);
    const tile_records own = *this; // a plain load in the loop would make the code generator add a fence
    uint32_t depth = 0;
    for (bool is_done = false; !is_done;) {
      uint32_t bits[words] = {};
      const uint32_t what = depth + lane < tile ? own.read(tile - 1 - depth - lane, bits) : total;
      const uint64_t prefixes = __falx_ballot(what == prefix), missing = __falx_ballot(what == nothing);
      if ((missing & (prefixes ^ (prefixes - 1))) != 0 || (prefixes == 0 && depth + lanes == window))
        continue;
      __builtin_memcpy(static_cast<void *>(found + depth + lane), bits, sizeof(T));
      is_done = prefixes != 0;
      depth += is_done ? __builtin_ctzll(prefixes) : lanes;
    }
    __falx_sub_group_barrier();
    T sum = found[depth];
#pragma unroll 8
    for (; depth > 0; --depth) stdpar::overwrite(&sum, operation(sum, found[depth - 1]));
    return sum;
  }

  uint64_t *all;
};

// `Steps` is a scan_steps.
template <class T, class Steps> struct scan_kernel {
  static constexpr uint32_t group_size = 256;
  static constexpr uint32_t items = items_within<T>(124, 31);
  static constexpr uint32_t tile_size = group_size * items;

  void operator()() const {
    T *const tile = local_array<T, tile_size + 1>() + 1; // after the prefix of earlier tiles
    T *const totals = local_array<T, group_size / 4>();  // of the sub-groups
    const uint32_t own = __falx_local_id(0), lanes = __falx_sub_group_capacity();
    const uint32_t number = stdpar::take_tile(counter);
    const std::size_t start = std::size_t{number} * tile_size;
    const uint32_t present = elements_in_tile(count, start, tile_size);

    stdpar::load_tile<group_size, items>(tile, present,
                                         [&](uint32_t place) { return steps.load(start + place); });
    if (present < tile_size) { // the operation must see no invalid value
      for (uint32_t place = present + own; place < tile_size; place += group_size)
        stdpar::overwrite(tile + place, *tile);
      __falx_group_barrier();
    }
    T *const run = tile + own * items;
    if (number == 0 && own == 0) stdpar::overwrite(run, steps.seed(*run));
    T sum = *run;
#pragma unroll
    for (uint32_t item = 1; item < items; ++item) stdpar::overwrite(&sum, steps.operation(sum, run[item]));
    stdpar::overwrite(&sum, stdpar::scan_lanes(sum, steps.operation));
    const T of_earlier_lanes = stdpar::shuffle(sum, own % lanes - 1);
    if (own % lanes == lanes - 1) stdpar::overwrite(totals + own / lanes, sum);
    __falx_group_barrier();
    if (own < lanes) link(number, totals, tile - 1);
    __falx_group_barrier();

    bool has_sum = number > 0;
    const auto add = [&](const T &next) {
      stdpar::overwrite(&sum, has_sum ? steps.operation(sum, next) : T(next));
      has_sum = true;
    };
    stdpar::overwrite(&sum, tile[-1]);
    for (uint32_t earlier = 0; earlier < own / lanes; ++earlier) add(totals[earlier]);
    if (own % lanes > 0) add(of_earlier_lanes);
#pragma unroll
    for (uint32_t item = 0; item < items; ++item) {
      add(run[item]);
      stdpar::overwrite(run + item, sum);
    }
    __falx_group_barrier();
    stdpar::visit_tile<group_size, items>(
        present, [&](uint32_t place) { steps.store(start + place, (tile - 1)[place], tile[place]); });
  }

  // Publishes this tile's total and prefix, and finds what comes before it.
  void link(uint32_t number, const T *totals, T *before) const {
    const bool leads = __falx_local_id(0) == 0;
    T total = totals[0];
    for (uint32_t next = 1; next < group_size / __falx_sub_group_capacity(); ++next)
      stdpar::overwrite(&total, steps.operation(total, totals[next]));
    if (leads) records.publish(number, number == 0 ? records.prefix : records.total, total);
    const T earlier = number == 0 ? total : records.look_back(number, steps.operation);
    if (!leads) return;
    if (number > 0) records.publish(number, records.prefix, steps.operation(earlier, total));
    stdpar::overwrite(before, earlier);
  }

  std::size_t count;
  uint32_t *counter;
  tile_records<T> records;
  Steps steps;
};

// The kernel's name, without the types of all its steps.
template <class T> struct scan_of {};

// Returns whether the device has started it.
template <class T, class Steps> bool scan_on_device(const call &work, const Steps &steps) {
  scan_kernel<T, Steps> kernel{work.count, nullptr, {}, steps};
  if (!stdpar::is_accepted<scan_of<T>>(work, kernel)) return false;
  constexpr std::size_t counter_words = 16;
  const std::size_t tiles = divide_up(work.count, kernel.tile_size);
  const std::size_t bytes = (counter_words + tiles * kernel.records.words) * sizeof(uint64_t);
  void *scratch = falx_stdpar_scratch(bytes, bytes);
  if (!scratch) return false;
  kernel.counter = static_cast<uint32_t *>(scratch);
  kernel.records.all = static_cast<uint64_t *>(scratch) + counter_words;
  return stdpar::launch_accepted<scan_of<T>>(kernel, tiles);
}

} // namespace falx::stdpar
