// The device heap's allocator. It is lock-free: a work-item that loses a race looks elsewhere, and none waits
// for another.
//
// A block is a run of granules within one word of the bitmap, or else a run of whole words. A request tries
// random places in a window that grows from the heap's start, which keeps work-items apart and the heap's end
// free. Then it tries all aligned places, and last all others.
#include "abi/device_heap.hpp"
#include "devicelib/device_atomics.hpp"

using namespace falx;
using devicelib::atomic;
using enum atomic_operation;

namespace {

constexpr uint32_t word_bits = 32;
constexpr uint32_t full = ~0U;
constexpr uint32_t nowhere = ~0U;
constexpr uint32_t golden_ratio = 0x9e3779b9;

// In the granule before the address that the program gets.
struct block_header {
  uint32_t first, granules;
  uint32_t seal; // tells a live block from a freed one, and from other memory
  uint32_t unused;
};
static_assert(sizeof(block_header) == device_heap::granule_bytes);

uint32_t seal_of(uint32_t granule) { return granule * golden_ratio | 1; }
uint32_t *bitmap(device_heap &heap) { return reinterpret_cast<uint32_t *>(&heap + 1); }
block_header *granules_of(device_heap &heap) {
  return reinterpret_cast<block_header *>(reinterpret_cast<char *>(&heap) +
                                          device_heap::granules_offset(heap.words));
}

uint32_t words_for(uint32_t granules) { return (granules + word_bits - 1) / word_bits; }
uint32_t low_bits(uint32_t count) { return count >= word_bits ? full : (1U << count) - 1; }

bool exchange_if(uint32_t &word, uint32_t expected, uint32_t desired) {
  return static_cast<uint32_t>(__falx_atomic_compare_exchange(atomic_type::u32, &word, expected, desired,
                                                              atomic_order::acquire, atomic_scope::device)) ==
         expected;
}

void release(device_heap &heap, uint32_t first, uint32_t granules) {
  __falx_fence(atomic_order::release, atomic_scope::device);
  const uint32_t kept = ~(low_bits(granules) << first % word_bits);
#pragma nounroll
  for (uint32_t word = 0; word < words_for(granules); ++word)
    atomic<bit_and>(bitmap(heap)[first / word_bits + word], kept);
  atomic<add, atomic_order::release>(heap.releases, 1);
}

struct attempt {
  uint32_t first; // granule, or `nowhere`
  uint32_t step;  // to the next word that is worth trying; 0 after a lost race
};

attempt claim_in_word(device_heap &heap, uint32_t word, uint32_t granules) {
  const uint32_t used = atomic<load>(bitmap(heap)[word]);
  uint32_t starts = ~used; // of free runs of `length`
  for (uint32_t length = 1; length < granules && starts != 0;) {
    const uint32_t more = length < granules - length ? length : granules - length;
    starts &= starts >> more;
    length += more;
  }
  if (starts == 0) return {nowhere, 1};
  const uint32_t bit = __builtin_ctz(starts);
  const bool won = exchange_if(bitmap(heap)[word], used, used | low_bits(granules) << bit);
  return {won ? word * word_bits + bit : nowhere, 0};
}

attempt claim_words(device_heap &heap, uint32_t word, uint32_t count) {
  uint32_t *run = bitmap(heap) + word;
#pragma nounroll
  for (uint32_t end = count; end > 0; --end)
    if (atomic<load>(run[end - 1]) != 0) return {nowhere, end};
  uint32_t claimed = 0;
  while (claimed < count && exchange_if(run[claimed], 0, full)) ++claimed;
  if (claimed == count) return {word * word_bits, 0};
  if (claimed > 0) release(heap, word * word_bits, claimed * word_bits);
  return {nowhere, claimed + 1};
}

// The words at which a request for `count` of them is tried. A slot is a multiple of `count`.
class search {
public:
  search(uint32_t words, uint32_t count, uint32_t seed)
      : count_(count), slots_(words / count), last_word_(words - count), random_(seed) {}

  uint32_t word() const { return word_; }

  // False when nothing is left.
  bool advance(uint32_t step) {
    if (window_ < slots_) {
      window_ += window_ / 2 + 1;
      if (window_ > slots_) window_ = slots_;
      random_ = (random_ ^ random_ >> 15) * golden_ratio + 1;
      word_ = (uint64_t{random_} * window_ >> 32) * count_;
    } else if (visited_ < slots_) {
      if (step == 0) return true;
      // The heap's start is full long before its end, so neighbours are poor guesses.
      word_ = ++visited_ < slots_ ? (word_ / count_ + large_prime % slots_) % slots_ * count_ : 0;
      return visited_ < slots_ || count_ > 1;
    } else {
      word_ += step;
    }
    return word_ <= last_word_;
  }

private:
  static constexpr uint32_t large_prime = 2654435761; // and so a stride that visits each slot
  uint32_t count_, slots_, last_word_, random_;
  uint32_t word_ = 0, window_ = 1, visited_ = 0;
};

uint32_t claim(device_heap &heap, uint32_t granules) {
  // Without this, each of a million work-items would search a full heap.
  const uint32_t stamp = atomic<load, atomic_order::acquire>(heap.releases) * golden_ratio + granules;
  uint32_t &refusal = heap.refusals[granules % (sizeof heap.refusals / sizeof(uint32_t))];
  if (atomic<load>(refusal) == stamp) return nowhere;

  const uint32_t count = words_for(granules);
  search places(heap.words, count, atomic<add>(heap.requests, 1) * golden_ratio);
  attempt result{};
  do {
    result =
        count == 1 ? claim_in_word(heap, places.word(), granules) : claim_words(heap, places.word(), count);
  } while (result.first == nowhere && places.advance(result.step));
  if (result.first == nowhere) atomic<store>(refusal, stamp);
  return result.first;
}

// Null unless the address is that of a live block.
block_header *header_of(device_heap &heap, void *address) {
  const uint64_t offset = reinterpret_cast<uint64_t>(address) - reinterpret_cast<uint64_t>(granules_of(heap));
  const uint64_t granule = offset / device_heap::granule_bytes - 1;
  if (offset % device_heap::granule_bytes != 0 || granule >= uint64_t{heap.words} * word_bits) return nullptr;
  block_header *header = granules_of(heap) + granule;
  return header->seal == seal_of(granule) ? header : nullptr;
}

} // namespace

extern "C" {

// `alignment` is a power of two. Null if there is no room.
void *__falx_allocate(device_heap *heap, uint64_t bytes, uint64_t alignment) {
  constexpr uint64_t unit = device_heap::granule_bytes;
  const uint64_t capacity = heap->words * device_heap::bytes_per_word;
  if (alignment < unit) alignment = unit;
  if (bytes == 0) bytes = 1;
  if (bytes > capacity || alignment > capacity - bytes) return nullptr;
  uint32_t granules = (bytes + alignment + unit - 1) / unit;
  if (granules > word_bits) granules = words_for(granules) * word_bits;
  const uint32_t first = claim(*heap, granules);
  if (first == nowhere) return nullptr;
  block_header *all = granules_of(*heap);
  const uint32_t header = first + (-reinterpret_cast<uint64_t>(all + first + 1) & (alignment - 1)) / unit;
  all[header].first = first;
  all[header].granules = granules;
  all[header].seal = seal_of(header);
  return all + header + 1;
}

// How many bytes the block has room for, or 0 if it is not a live one.
uint64_t __falx_block_bytes(device_heap *heap, void *address) {
  const block_header *header = header_of(*heap, address);
  if (!header) return 0;
  return (granules_of(*heap) + header->first + header->granules - (header + 1)) * device_heap::granule_bytes;
}

// False if it is not a live block.
bool __falx_free(device_heap *heap, void *address) {
  block_header *header = header_of(*heap, address);
  if (!header) return false;
  header->seal = 0;
  release(*heap, header->first, header->granules);
  return true;
}

uint64_t __falx_heap_bytes(device_heap *heap) { return heap->words * device_heap::bytes_per_word; }
}
