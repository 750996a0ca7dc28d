#include "runtime/check/byte_set.hpp"

#include <algorithm>

namespace falx::check {

void byte_set::append(byte_range run) {
  if (run.empty()) return;
  if (!runs_.empty() && runs_.back().end == run.begin)
    runs_.back().end = run.end;
  else
    runs_.push_back(run);
}

bool byte_set::is_beside(const byte_set &other) const {
  return runs_.empty() || other.runs_.empty() || runs_.back().end <= other.runs_.front().begin ||
         other.runs_.back().end <= runs_.front().begin;
}

void byte_set::remove(const byte_set &other) {
  if (is_beside(other)) return;
  std::vector<byte_range> kept;
  auto cut = other.runs_.begin();
  for (byte_range run : runs_) {
    for (; cut != other.runs_.end() && cut->begin < run.end; ++cut) {
      if (cut->begin > run.begin) kept.push_back({run.begin, cut->begin});
      run.begin = std::clamp(cut->end, run.begin, run.end);
      if (cut->end > run.end) break;
    }
    if (!run.empty()) kept.push_back(run);
  }
  runs_ = std::move(kept);
}

bool byte_set::contains(size_t offset) const {
  const auto found = std::ranges::upper_bound(runs_, offset, {}, &byte_range::end);
  return found != runs_.end() && found->begin <= offset;
}

std::optional<size_t> byte_set::first_in_common(const byte_set &other) const {
  if (is_beside(other)) return std::nullopt;
  for (auto own = runs_.begin(), theirs = other.runs_.begin();
       own != runs_.end() && theirs != other.runs_.end();) {
    if (own->overlaps(*theirs)) return std::max(own->begin, theirs->begin);
    ++(own->end < theirs->end ? own : theirs);
  }
  return std::nullopt;
}

} // namespace falx::check
