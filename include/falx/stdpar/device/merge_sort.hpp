// Sorts on the device with any comparison, and stably. Each work-group sorts a tile. Passes then merge pairs
// of runs, cut into tiles along the merge path (Odeh and others, 2012).
#pragma once

#include <falx/stdpar/device/kernel.hpp>

namespace falx::stdpar {

template <class T> struct merge_tiles {
  static constexpr uint32_t group_size = 256;
  static constexpr uint32_t items = items_within<T>(88, 17);
  static constexpr uint32_t tile_size = group_size * items;

  // A merge reads a little past its runs.
  static T *local_tile() { return local_array<T, tile_size + items + 1>(); }

  // Merges the runs [start, middle) and [middle, end) of the tile in place. All work-items call it, and each
  // makes the elements of its own part of the tile.
  template <class Less>
  static void merge(T *tile, uint32_t start, uint32_t middle, uint32_t end, Less &less) {
    const uint32_t own = __falx_local_id(0) * items;
    const uint32_t outputs = (own < end ? own : end) - start;
    const uint32_t taken =
        stdpar::split_merge(tile + start, middle - start, tile + middle, end - middle, outputs, less);
    uint32_t left = start + taken, right = middle + outputs - taken;
    T next_left = tile[left], next_right = tile[right];
    slot<T> merged[items];
#pragma unroll
    for (uint32_t item = 0; item < items; ++item) {
      const bool takes_right = right < end && (left >= middle || less(next_right, next_left));
      right += takes_right;
      left += !takes_right;
      const T following = tile[takes_right ? right : left];
      if (takes_right) {
        stdpar::overwrite(&merged[item].value, next_right);
        stdpar::overwrite(&next_right, following);
      } else {
        stdpar::overwrite(&merged[item].value, next_left);
        stdpar::overwrite(&next_left, following);
      }
    }
    __falx_group_barrier();
#pragma unroll
    for (uint32_t item = 0; item < items; ++item) stdpar::overwrite(tile + own + item, merged[item].value);
    __falx_group_barrier();
  }

  static void store(const T *tile, uint32_t present, T *to) {
    stdpar::visit_tile<group_size, items>(
        present, [&](uint32_t place) { stdpar::overwrite(to + place, tile[place]); });
  }
};

template <class T, class Less> struct tile_sort_kernel {
  using tiles = merge_tiles<T>;
  static constexpr uint32_t group_size = tiles::group_size, items = tiles::items;

  void operator()() const {
    T *const tile = tiles::local_tile();
    const std::size_t first = __falx_group_id(0) * tiles::tile_size;
    const uint32_t present = elements_in_tile(count, first, tiles::tile_size);
    const auto clipped = [&](uint32_t place) { return place < present ? place : present; };
    stdpar::load_tile<group_size, items>(tile, present,
                                         [&](uint32_t place) { return (from + first)[place]; });
    const uint32_t own = __falx_local_id(0);
    sort_run(tile + own * items, present - clipped(own * items));
    __falx_group_barrier();
#pragma nounroll
    for (uint32_t width = 1; width < group_size; width *= 2) {
      const uint32_t start = (own & -(2 * width)) * items;
      tiles::merge(tile, clipped(start), clipped(start + width * items), clipped(start + 2 * width * items),
                   less.get());
    }
    tiles::store(tile, present, to + first);
  }

  // By odd-even transposition, which is stable and needs only registers.
  void sort_run(T *run, uint32_t present) const {
    slot<T> own[items];
#pragma unroll
    for (uint32_t item = 0; item < items; ++item) stdpar::overwrite(&own[item].value, run[item]);
#pragma unroll
    for (uint32_t step = 0; step < items * items / 2; ++step) {
      const uint32_t item = 2 * step % items;
      if (item + 1 >= items || item + 1 >= present || !less.get()(own[item + 1].value, own[item].value))
        continue;
      const T larger = own[item].value;
      stdpar::overwrite(&own[item].value, own[item + 1].value);
      stdpar::overwrite(&own[item + 1].value, larger);
    }
#pragma unroll
    for (uint32_t item = 0; item < items; ++item) stdpar::overwrite(run + item, own[item].value);
  }

  const T *from;
  T *to;
  std::size_t count;
  held<Less> less;
};

// One pass, which merges neighbouring runs of `width` tiles.
template <class T, class Less> struct merge_pass {
  using tiles = merge_tiles<T>;

  struct runs {
    std::size_t start, middle, end;
  };
  runs runs_at(std::size_t tile) const {
    const std::size_t start = (tile & -(2 * width)) * tiles::tile_size, length = width * tiles::tile_size;
    return {start, start + length < count ? start + length : count,
            start + 2 * length < count ? start + 2 * length : count};
  }

  // Finds where a tile's elements start in the left run.
  void operator()(std::size_t tile) const {
    const auto [start, middle, end] = runs_at(tile);
    splits[tile] = start + stdpar::split_merge(from + start, middle - start, from + middle, end - middle,
                                               tile * tiles::tile_size - start, less.get());
  }

  T *from, *to;
  std::size_t *splits;
  std::size_t count, width;
  held<Less> less;
};

template <class T, class Less> struct merge_kernel {
  using tiles = merge_tiles<T>;
  static constexpr uint32_t group_size = tiles::group_size;

  void operator()() const {
    T *const tile = tiles::local_tile();
    const std::size_t number = __falx_group_id(0), first = number * tiles::tile_size;
    const uint32_t present = elements_in_tile(pass.count, first, tiles::tile_size);
    const auto runs = pass.runs_at(number);
    const std::size_t left = pass.splits[number];
    const auto from_left =
        static_cast<uint32_t>((first + present == runs.end ? runs.middle : pass.splits[number + 1]) - left);
    const std::size_t right = runs.middle + first - left - from_left; // less the places of the left run
    stdpar::load_tile<group_size, tiles::items>(
        tile, present, [&](uint32_t place) { return pass.from[(place < from_left ? left : right) + place]; });
    tiles::merge(tile, 0, from_left, present, pass.less.get());
    tiles::store(tile, present, pass.to + first);
  }

  merge_pass<T, Less> pass;
};

// For a call that has been accepted. If it returns false, the values are all there, and equal ones in order.
template <class T, class Less> bool merge_sort_on_device(T *values, std::size_t count, Less &less) {
  const std::size_t tiles = divide_up(count, merge_tiles<T>::tile_size);
  const std::size_t split_bytes = divide_up(tiles * sizeof(std::size_t), 256) * 256;
  auto *scratch = static_cast<char *>(falx_stdpar_scratch(split_bytes + count * sizeof(T), 0));
  if (!scratch) return false;
  merge_pass<T, Less> pass{values,
                           reinterpret_cast<T *>(scratch + split_bytes),
                           reinterpret_cast<std::size_t *>(scratch),
                           count,
                           1,
                           stdpar::hold(less)};
  // The last pass must write to `values`.
  for (std::size_t width = 1; width < tiles; width *= 2) std::swap(pass.from, pass.to);
  if (!stdpar::launch_accepted(tile_sort_kernel<T, Less>{values, pass.from, count, pass.less}, tiles))
    return false;
  for (; pass.width < tiles; pass.width *= 2, std::swap(pass.from, pass.to))
    if (!stdpar::launch_accepted(range_kernel<merge_pass<T, Less>>{pass}, tiles) ||
        !stdpar::launch_accepted(merge_kernel<T, Less>{pass}, tiles))
      return false;
  return true;
}

} // namespace falx::stdpar
