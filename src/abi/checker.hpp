// How a kernel that was compiled for `falx check` talks to the runtime's checker.
#pragma once

#include <stdint.h> // NOLINT(modernize-deprecated-headers): the device library is freestanding

namespace falx::check {

// The memory that a pointer may be used to reach.
struct bounds {
  uint64_t begin;
  uint64_t quick_bytes; // reading these needs no call, as nothing in the launch writes there
  // Unless it is null, but for the first read of each byte. A word's low four bits say which have been read.
  const uint16_t *marks;
};

enum access_flags : uint32_t {
  writes = 1,
  atomic = 2,
  may_have_padding = 4, // as in the copy of a struct
  reads = 8,            // and needs what it reads to have been written
  has_value = 16,       // the bits that a store writes are given
  scope_shift = 5,      // an atomic's atomic_scope follows
  flag_bits = 8         // the site's number is above them
};

// Where the running work-group's own memory is.
struct workspace {
  uint64_t local_memory;
  uint64_t static_bytes; // the local accessors follow
  uint64_t frames, frames_end;
  uint64_t stack_top;
};

// The last word of the argument block points to these. A site is a position in the kernel's list of sites.
struct hooks {
  // `origin` is the pointer that an address was computed from. The result is the same throughout a thread's
  // run.
  const bounds *(*find)(hooks *, uint64_t origin, const workspace &own);
  // Returns the address to use, which is a harmless one in place of a wrong one.
  void *(*access)(hooks *, const bounds *, void *address, uint64_t bytes, uint32_t site_and_flags,
                  uint64_t value);
  void (*bad_index)(hooks *, uint64_t index, uint64_t extent, uint32_t dimension, uint32_t site);
  // For an access outside a variable of the kernel's. Returns a harmless address.
  void *(*overrun)(hooks *, uint64_t offset, uint64_t bytes, uint64_t variable_bytes,
                   uint32_t site_and_flags);
  // Of an atomic or a fence that is not relaxed.
  void (*order)(hooks *, uint32_t order, uint32_t scope);

  // `item` is a local linear id, and the ids are of its group. In a range kernel it is 0, and they are its
  // index.
  void (*start)(hooks *, uint64_t x, uint64_t y, uint64_t z, uint32_t item);
  void (*wait)(hooks *, bool for_sub_group, uint32_t site);
  void (*resume)(hooks *, uint32_t item);
};

// Text that is exported beside the kernel. The first line has the offsets in the argument block of the
// pointers that it writes through, or is "*". Each further line is the source position of a site, or is
// empty.
inline constexpr char notes_symbol[] = "falx.check";

// In place of an accessor's dimension.
inline constexpr uint32_t dimension_of_array = ~0U;

// In place of the site of a collective that need not take the whole sub-group.
inline constexpr uint32_t site_of_some_lanes = ~0U;

} // namespace falx::check
