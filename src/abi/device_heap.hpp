// The memory from which kernels allocate.
#pragma once

#include <stdint.h> // NOLINT(modernize-deprecated-headers): the device library is freestanding

namespace falx {

// Of the constant_description whose value is the address of the device_heap.
inline constexpr uint64_t device_heap_key = 2;

// A bitmap of 32-bit words follows it, with a bit for each granule that is in use. The granules follow that.
// A new heap has `words` set, and is otherwise zero up to the granules.
struct alignas(256) device_heap {
  static constexpr uint64_t granule_bytes = 16;
  static constexpr uint64_t bytes_per_word = 32 * granule_bytes;
  // Granules are counted in 32 bits.
  static constexpr uint64_t most_bytes = uint64_t{32} << 30;

  static constexpr uint64_t granules_offset(uint64_t words) {
    return sizeof(device_heap) + (words * sizeof(uint32_t) + 255) / 256 * 256;
  }

  uint32_t words;
  // Stamps of requests that found no room, by size. One holds until the next release.
  uint32_t refusals[31];
  alignas(128) uint32_t requests;
  alignas(128) uint32_t releases;
};

} // namespace falx
