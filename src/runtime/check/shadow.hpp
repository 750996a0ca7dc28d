// For each word of memory, who last wrote it and who last read it.
#pragma once

#include <atomic>
#include <cstdint>

namespace falx::check {

inline constexpr uint64_t word_bytes = 4;

// Among which work-items an access is atomic.
enum atomic_among : uint8_t { nobody, sub_group, work_group, device };

// One access to a word. Each thread has a clock, which ticks whenever it starts or resumes a work-item.
struct footprint {
  static constexpr unsigned thread_count = 256;
  static constexpr unsigned position_count = 2048;
  static constexpr unsigned whole_word = (1 << word_bytes) - 1;

  uint64_t time : 39;
  uint64_t thread : 8;
  uint64_t position : 11; // in the source
  uint64_t bytes : 4;     // one bit for each
  uint64_t scope : 2;     // an atomic_among
};

struct word_shadow {
  std::atomic<footprint> writer;
  std::atomic<footprint> reader;
};

// Of the word that holds `address`. The shadows take four times the memory that kernels write to or near.
word_shadow &shadow_of(uint64_t address);

} // namespace falx::check
