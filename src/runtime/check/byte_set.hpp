// A set of offsets, as runs.
#pragma once

#include "runtime/scheduler/buffers/stretch_map.hpp"

#include <optional>
#include <vector>

namespace falx::check {

using runtime::byte_range;

class byte_set {
public:
  // It starts after all that is there.
  void append(byte_range run);
  void remove(const byte_set &other);

  bool contains(size_t offset) const;
  std::optional<size_t> first_in_common(const byte_set &other) const;
  // In order, with gaps between them.
  const std::vector<byte_range> &runs() const { return runs_; }

private:
  bool is_beside(const byte_set &other) const;

  std::vector<byte_range> runs_;
};

} // namespace falx::check
