// A driver's memory is not inherited by a forked child, but a program expects its heap there. So the parent
// copies it first, and the child moves each copy to the original's address.
#pragma once

#include <sys/mman.h>

#include <cstdio>
#include <cstring>
#include <span>
#include <vector>

namespace falx::api::stdpar {

class forked_heap {
public:
  // Of whole pages.
  void save(std::span<std::byte> block) {
    void *copy = mmap(nullptr, block.size(), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED) return std::perror("falx: a forked child will lack part of its heap");
    saved_.push_back({block, std::memcpy(copy, block.data(), block.size())});
  }

  // In the child.
  void restore() {
    for (const auto &[block, copy] : saved_)
      mremap(copy, block.size(), block.size(), MREMAP_MAYMOVE | MREMAP_FIXED, block.data());
    saved_.clear();
  }

  // In the parent.
  void discard() {
    for (const auto &[block, copy] : saved_) munmap(copy, block.size());
    saved_.clear();
  }

private:
  struct saved_block {
    std::span<std::byte> block;
    void *copy;
  };
  std::vector<saved_block> saved_;
};

} // namespace falx::api::stdpar
