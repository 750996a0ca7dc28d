// Fills with any pattern, from the few that drivers take.
#pragma once

#include "device/executor.hpp"

#include <algorithm>

namespace falx::gpu {

// Whether a driver that repeats aligned units of this size can do the fill.
inline bool fills_in_units(const void *to, std::span<const std::byte> pattern, size_t unit) {
  return reinterpret_cast<uintptr_t>(to) % unit == 0 && pattern.size() % unit == 0 &&
         std::equal(pattern.begin() + static_cast<ptrdiff_t>(unit), pattern.end(), pattern.begin());
}

// The word that CUDA or HIP repeats for the pattern, with its size; a `unit` of 0 if there is none.
struct fill_words {
  fill_words(const void *to, std::span<const std::byte> pattern) {
    std::memcpy(&word, pattern.data(), std::min(sizeof word, pattern.size()));
    for (const size_t size : {1, 4, 2})
      if (unit == 0 && fills_in_units(to, pattern, size)) unit = size;
    if (unit < sizeof word) word &= (uint32_t{1} << 8 * unit) - 1;
  }

  uint32_t word = 0;
  size_t unit = 0;
};

// The start of a fill of that many bytes.
inline std::vector<std::byte> seed_of(std::span<const std::byte> pattern, size_t bytes) {
  constexpr size_t seed_bytes = 32768;
  std::vector<std::byte> seed;
  while (seed.size() < std::min(bytes, seed_bytes)) seed.insert(seed.end(), pattern.begin(), pattern.end());
  return seed;
}

inline void double_seed(stream &line, void *to, size_t seed_bytes, size_t bytes) {
  for (size_t done = seed_bytes; done < bytes; done *= 2)
    line.copy(static_cast<std::byte *>(to) + done, to, std::min(done, bytes - done));
}

// Copies a seed from the host, and then doubles it. Returns the seed, which the first copy reads.
inline std::vector<std::byte> fill_by_doubling(stream &line, void *to, std::span<const std::byte> pattern,
                                               size_t bytes) {
  std::vector<std::byte> seed = seed_of(pattern, bytes);
  line.copy(to, seed.data(), seed.size());
  double_seed(line, to, seed.size(), bytes);
  return seed;
}

} // namespace falx::gpu
