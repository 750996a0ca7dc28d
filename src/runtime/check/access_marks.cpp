#include "runtime/check/access_marks.hpp"

#include <cstdlib>

namespace falx::check {

// calloc leaves the pages of a large array untouched.
access_marks::access_marks(uint64_t bytes)
    : word_count_((bytes + word_bytes - 1) / word_bytes),
      words_(static_cast<uint16_t *>(std::calloc(word_count_, sizeof(uint16_t)))),
      used_blocks_(word_count_ / block_words + 1) {
  if (!words_) throw std::bad_alloc();
}

access_marks::~access_marks() { std::free(words_); }

uses access_marks::collect() {
  uses found;
  for (uint64_t block = 0; block < used_blocks_.size(); ++block) {
    if (!used_blocks_[block].load(std::memory_order_relaxed)) continue;
    used_blocks_[block] = false;
    uint16_t *const first = words_ + block * block_words;
    uint16_t *const last = words_ + std::min(word_count_, (block + 1) * block_words);
    for (uint16_t *next = first, *end = nullptr; next < last; next = end) {
      end = std::find_if(next, last, [&](uint16_t each) { return each != *next; });
      const byte_range alike{(next - words_) * word_bytes, (end - words_) * word_bytes};
      for (unsigned how = 0; how < use_count; ++how) {
        const unsigned bits = *next >> how * word_bytes & footprint::whole_word;
        if (bits == footprint::whole_word)
          found[how].append(alike);
        else if (bits != 0)
          for (uint64_t offset = alike.begin; offset < alike.end; ++offset)
            if (bits >> offset % word_bytes & 1) found[how].append({offset, offset + 1});
      }
    }
    std::fill(first, last, 0);
  }
  return found;
}

} // namespace falx::check
