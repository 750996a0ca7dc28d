// The bytes of one allocation that one launch has used, and how.
#pragma once

#include "runtime/check/byte_set.hpp"
#include "runtime/check/shadow.hpp"

#include <array>
#include <memory>
#include <utility>

namespace falx::check {

// An atomic load is no use. The host may be meant to see a system_atomic while the kernel runs.
enum class use : uint8_t { read, write, atomic, system_atomic };
inline constexpr unsigned use_count = 4;

using uses = std::array<byte_set, use_count>;

// The launch's threads mark without a lock. Two that mark one word at once may lose a bit, which can only
// hide a finding.
class access_marks {
public:
  explicit access_marks(uint64_t bytes);
  access_marks(const access_marks &) = delete;
  access_marks &operator=(const access_marks &) = delete;
  ~access_marks();

  // As bounds::marks has them.
  const uint16_t *words() const { return words_; }

  void mark(use how, uint64_t offset, uint64_t bytes) {
    for (const uint64_t end = offset + bytes; offset < end; offset += word_bytes - offset % word_bytes) {
      const unsigned own =
          (((1U << std::min(end - offset, word_bytes)) - 1) << offset % word_bytes & footprint::whole_word)
          << word_bytes * static_cast<unsigned>(how);
      const std::atomic_ref word(words_[offset / word_bytes]);
      const uint16_t before = word.load(std::memory_order_relaxed);
      if ((before & own) == own) continue;
      word.store(before | own, std::memory_order_relaxed);
      if (std::atomic<bool> &is_used = used_blocks_[offset / word_bytes / block_words];
          before == 0 && !is_used.load(std::memory_order_relaxed))
        is_used.store(true, std::memory_order_relaxed);
    }
  }

  // After the launch. It leaves no mark.
  uses collect();

private:
  static constexpr uint64_t block_words = 1024;

  uint64_t word_count_;
  uint16_t *words_;
  std::vector<std::atomic<bool>> used_blocks_;
};

} // namespace falx::check
