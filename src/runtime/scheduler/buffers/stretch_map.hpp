// A value for each byte of a buffer, kept once for each stretch of bytes that share it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>

namespace falx::runtime {

struct byte_range {
  size_t size() const { return end - begin; }
  bool empty() const { return begin == end; }
  bool contains(byte_range other) const { return begin <= other.begin && other.end <= end; }
  bool overlaps(byte_range other) const { return begin < other.end && other.begin < end; }
  bool operator==(const byte_range &) const = default;

  size_t begin = 0;
  size_t end = 0;
};

// No range may be empty.
template <class Value> class stretch_map {
public:
  explicit stretch_map(size_t bytes) : bytes_(bytes) { stretches_[0]; }

  // Calls `visit(stretch, value)`. What it changes holds within `range` only.
  template <class Visit> void change(byte_range range, Visit visit) {
    auto each = split_at(range.begin);
    for (const auto last = split_at(range.end); each != last; ++each)
      visit(byte_range{each->first, end_of(each)}, each->second);
  }

  template <class Visit> void read(byte_range range, Visit visit) const {
    for (auto each = std::prev(stretches_.upper_bound(range.begin));
         each != stretches_.end() && each->first < range.end; ++each)
      visit(byte_range{std::max(each->first, range.begin), std::min(end_of(each), range.end)}, each->second);
  }

  // Returns the value of the one stretch that `range` then is. It is that of the first byte.
  Value &unite(byte_range range) {
    const auto first = split_at(range.begin), last = split_at(range.end);
    stretches_.erase(std::next(first), last);
    return first->second;
  }

  // Unites the neighbours that meet inside `range`, and for which `same(left, right)` holds.
  template <class Same> void tidy(byte_range range, Same same) {
    auto left = std::prev(stretches_.upper_bound(range.begin));
    for (auto right = std::next(left); right != stretches_.end() && right->first < range.end;)
      if (same(left->second, right->second))
        right = stretches_.erase(right);
      else
        left = right++;
  }

private:
  using map = std::map<size_t, Value>;

  size_t end_of(map::const_iterator stretch) const {
    return ++stretch == stretches_.end() ? bytes_ : stretch->first;
  }

  map::iterator split_at(size_t offset) {
    if (offset == bytes_) return stretches_.end();
    const auto around = std::prev(stretches_.upper_bound(offset));
    return around->first == offset ? around
                                   : stretches_.emplace_hint(std::next(around), offset, around->second);
  }

  size_t bytes_;
  map stretches_;
};

} // namespace falx::runtime
