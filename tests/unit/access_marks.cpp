// The checker's sets of bytes agree with plain bits.
#include "runtime/check/access_marks.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <random>

namespace {

using namespace falx::check;

constexpr size_t marked_bytes = 9001;
using byte_bits = std::bitset<marked_bytes>;

byte_bits bits_of(const byte_set &set) {
  byte_bits bits;
  for (size_t offset = 0; offset < marked_bytes; ++offset) bits[offset] = set.contains(offset);
  return bits;
}

TEST(access_marks, give_the_sets_that_were_marked) {
  std::mt19937 random(5);
  access_marks marks(marked_bytes);
  for (unsigned round = 0; round < 100; ++round) {
    std::array<byte_bits, use_count> expected;
    for (unsigned access = random() % 60; access > 0; --access) {
      const unsigned how = random() % use_count;
      const size_t offset = random() % marked_bytes;
      const size_t bytes = std::min<size_t>(random() % (round % 2 ? 9 : 3000), marked_bytes - offset);
      marks.mark(static_cast<use>(how), offset, bytes);
      for (size_t each = offset; each < offset + bytes; ++each) expected[how][each] = true;
    }
    uses found = marks.collect();
    for (unsigned how = 0; how < use_count; ++how) ASSERT_EQ(bits_of(found[how]), expected[how]);

    const byte_bits common = expected[0] & expected[1];
    ASSERT_EQ(found[0].first_in_common(found[1]).value_or(marked_bytes), common._Find_first());
    found[0].remove(found[1]);
    ASSERT_EQ(bits_of(found[0]), expected[0] & ~expected[1]);
  }
}

} // namespace
