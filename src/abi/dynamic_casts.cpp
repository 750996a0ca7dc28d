#include "abi/dynamic_casts.hpp"

#include <algorithm>
#include <optional>

namespace falx {
namespace {

// One path from the whole object to a part of it. A virtual base may have several.
struct subobject {
  uint64_t class_key;
  int64_t offset;
  size_t owner; // the position of the part that it is a base of
  bool is_public;
};

class object_layout {
public:
  object_layout(const call_target &table, const class_tables &classes) : table_(table), classes_(classes) {
    add(table, 0, {table.classes.front().key, 0, 0, true});
  }

  // By the two rules of [expr.dynamic.cast]. Nothing if `start` is no such part, or if it cannot be told.
  std::optional<int64_t> cast(int64_t start, uint64_t from, uint64_t to) const {
    std::set<int64_t> derived, publicly_derived, anywhere, reachable;
    bool is_found = false, is_reachable = false;
    for (size_t part = 0; part < parts_.size(); ++part) {
      const subobject &each = parts_[part];
      if (each.class_key == to) anywhere.insert(each.offset);
      if (each.class_key == to && is_public_within(part, 0)) reachable.insert(each.offset);
      if (each.class_key != from || each.offset != start) continue;
      is_found = true;
      is_reachable |= is_public_within(part, 0);
      for (size_t owner = part; owner != 0;) {
        owner = parts_[owner].owner;
        if (parts_[owner].class_key != to) continue;
        derived.insert(parts_[owner].offset);
        if (is_public_within(part, owner)) publicly_derived.insert(parts_[owner].offset);
      }
    }
    if (derived.size() == 1 && !publicly_derived.empty()) return *derived.begin() - start;
    if (is_reachable && anywhere.size() == 1 && !reachable.empty()) return *anywhere.begin() - start;
    return is_found && is_whole_ ? std::optional(cast_result::null) : std::nullopt;
  }

private:
  bool is_public_within(size_t part, size_t owner) const {
    return part == owner || (parts_[part].is_public && is_public_within(parts_[part].owner, owner));
  }

  // The table of the part that names a virtual base has its distance.
  std::optional<int64_t> offset_of(const base_class &base, int64_t owner) const {
    if (!base.is_virtual) return owner + base.offset;
    for (const address_point &point : table_.points) {
      const table_word *top = table_.word_at(point.offset + offset_to_top);
      const table_word *distance = table_.word_at(point.offset + base.offset);
      if (top && distance && top->number == -owner) return owner + distance->number;
    }
    return std::nullopt;
  }

  void add(const call_target &source, uint32_t index, const subobject &part) {
    constexpr size_t most_parts = 4096;
    const call_target *described = &source;
    if (source.classes[index].is_elsewhere) {
      const auto found = classes_.find(part.class_key);
      described = found == classes_.end() ? nullptr : found->second;
      index = 0;
    }
    const size_t position = parts_.size();
    parts_.push_back(part);
    is_whole_ &= described && position < most_parts;
    if (!described || position >= most_parts) return;
    for (uint32_t other = index + 1; other < described->classes.size(); ++other) {
      const base_class &base = described->classes[other];
      if (base.owner != index) continue;
      if (const std::optional<int64_t> offset = offset_of(base, part.offset))
        add(*described, other, {base.key, *offset, position, base.is_public});
      else
        is_whole_ = false;
    }
  }

  const call_target &table_;
  const class_tables &classes_;
  std::vector<subobject> parts_;
  bool is_whole_ = true;
};

} // namespace

std::vector<cast_result> cast_results(const call_target &table, uint64_t from, uint64_t to,
                                      const class_tables &classes) {
  if (table.classes.empty()) return {};
  const object_layout layout(table, classes);
  std::vector<cast_result> results;
  for (const address_point &point : table.points) {
    const table_word *top = table.word_at(point.offset + offset_to_top);
    if (!top || (!results.empty() && results.back().point == point.offset)) continue;
    if (const std::optional<int64_t> distance = layout.cast(-top->number, from, to))
      results.push_back({from, to, point.offset, *distance});
  }
  return results;
}

} // namespace falx
