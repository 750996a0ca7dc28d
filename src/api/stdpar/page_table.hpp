// A byte for each page of the address space, which every `free` of the process reads without a lock.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>

namespace falx::api::stdpar {

// It needs no constructor, and all pages start with 0. One thread at a time may mark pages.
class page_table {
public:
  static constexpr size_t page_bytes = 4096;

  uint8_t mark_of(const void *address) const {
    const uintptr_t page = reinterpret_cast<uintptr_t>(address) / page_bytes;
    const mark *leaf =
        page / leaf_size < leaves ? leaves_[page / leaf_size].load(std::memory_order_acquire) : nullptr;
    return leaf ? leaf[page % leaf_size].load(std::memory_order_relaxed) : 0;
  }

  // Marks nothing, and returns false, if the addresses are too high or the host has no memory.
  bool set(const void *start, size_t bytes, uint8_t value) {
    const uintptr_t first = reinterpret_cast<uintptr_t>(start) / page_bytes, end = first + bytes / page_bytes;
    for (uintptr_t leaf = first / leaf_size; leaf <= (end - 1) / leaf_size; ++leaf) {
      if (leaf < leaves && !leaves_[leaf]) leaves_[leaf] = new (std::nothrow) mark[leaf_size]();
      if (leaf >= leaves || !leaves_[leaf]) return false;
    }
    for (uintptr_t page = first; page < end; ++page)
      leaves_[page / leaf_size].load(std::memory_order_relaxed)[page % leaf_size].store(
          value, std::memory_order_relaxed);
    return true;
  }

private:
  using mark = std::atomic<uint8_t>;
  static constexpr size_t leaf_size = size_t{1} << 18, leaves = size_t{1} << 18; // for addresses of 48 bits

  std::atomic<mark *> leaves_[leaves]{};
};

} // namespace falx::api::stdpar
