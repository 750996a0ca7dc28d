// Argument promotion: a kernel gets a copy of a struct in host memory among its arguments, and reads that.
#pragma once

#include "abi/image.hpp"

#include <optional>

namespace falx {

// The copy starts at a multiple of this, both in the struct and in the argument block.
inline constexpr uint64_t promotion_alignment = 16;
// With the copy. Drivers take this much by value.
inline constexpr uint64_t largest_promoted_block = 2816;

// Offsets are into the argument block, unless they say otherwise.
struct promotion_plan {
  uint64_t pointer = 0; // to the struct
  uint64_t first = 0;   // the offset in the struct of what is copied
  uint64_t bytes = 0;
  uint64_t copy = 0;
  std::vector<functor_field> fields; // of the copy
  std::vector<uint64_t> written;     // all the pointers that the kernel writes through
  bool may_wait = false;             // for another kernel or the host

  uint64_t block_bytes() const { return copy + bytes + -bytes % sizeof(uint64_t); }
};

std::string write_plan(const std::optional<promotion_plan> &plan);
// Nothing for damaged bytes too.
std::optional<promotion_plan> read_plan(std::string_view bytes);

} // namespace falx
