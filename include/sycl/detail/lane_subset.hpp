// A group that is some of the lanes of a sub-group, and its collectives.
#pragma once

#include <sycl/sub_group.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {

namespace bases {
// With a `Size`, the members are that many neighbours.
template <std::uint32_t Size> class lane_subset {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  id_type get_group_id() const { return get_group_linear_id(); }
  id_type get_local_id() const { return get_local_linear_id(); }
  range_type get_group_range() const { return get_group_linear_range(); }
  range_type get_local_range() const { return get_local_linear_range(); }
  linear_id_type get_group_linear_id() const { return id_; }
  linear_id_type get_local_linear_id() const {
    return Size ? lane() % Size : __builtin_popcountll(state_ & ((std::uint64_t{1} << lane()) - 1));
  }
  linear_id_type get_group_linear_range() const { return count_; }
  linear_id_type get_local_linear_range() const { return Size ? Size : __builtin_popcountll(state_); }
  bool leader() const { return get_local_linear_id() == 0; }

protected:
  lane_subset(std::uint64_t members, std::uint32_t id, std::uint32_t count)
      : state_(members), id_(id), count_(count) {}

private:
  friend internals;
  static std::uint32_t lane() { return __falx_local_linear_id() % __falx_sub_group_capacity(); }

  std::uint64_t state_; // a bit for each member
  std::uint32_t id_, count_;
};
} // namespace bases

template <std::uint32_t Size> std::uint64_t members_of(const lane_subset<Size> &lanes) {
  return internals::state(lanes);
}

// The lane of the member with that id. Any lane will do for an id that no member has.
template <std::uint32_t Size> std::uint32_t lane_of(const lane_subset<Size> &lanes, std::uint32_t id) {
  std::uint64_t members = members_of(lanes);
  if constexpr (Size != 0) return __builtin_ctzll(members) + id % Size;
  std::uint32_t lane = 0;
  for (std::uint32_t half = __falx_sub_group_capacity() / 2; half > 0; half /= 2)
    if (const std::uint32_t below = __builtin_popcountll(members & ((std::uint64_t{1} << half) - 1));
        id >= below) {
      id -= below;
      lane += half;
      members >>= half;
    }
  return lane;
}

template <std::uint32_t Size, class T>
T broadcast(const lane_subset<Size> &lanes, T value, std::uint32_t source) {
  std::uint32_t words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, static_cast<const void *>(&value), sizeof(T));
  const std::uint32_t lane = lane_of(lanes, source);
  for (std::uint32_t &word : words) word = __falx_shuffle_among(members_of(lanes), word, lane);
  __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
  return value;
}

template <std::uint32_t Size> void barrier(const lane_subset<Size> &lanes) {
  __falx_barrier_among(members_of(lanes));
}

template <std::uint32_t Size> bool any(const lane_subset<Size> &lanes, bool predicate) {
  return __falx_ballot_among(members_of(lanes), predicate) != 0;
}

} // namespace detail

FALX_END_NAMESPACE
