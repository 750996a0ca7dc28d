// Copies of captures, which GPUs read in place where they can, against the host's results.
#include "device_test.hpp"

#include <random>

DEVICE_SUITE(capture_copies);

namespace {

constexpr uint32_t length = 40;

struct table {
  uint64_t entries[length];
  uint32_t step;
};

// NOLINTBEGIN(performance-unnecessary-value-param)
uint64_t only_reads(table copy, uint32_t index) {
  return copy.entries[index % length] + copy.entries[index * copy.step % length];
}
uint64_t copies_again(table copy, uint32_t index) { return only_reads(copy, index + 1); }
uint64_t writes(table copy, uint32_t index) {
  copy.entries[index * 7 % length] = index;
  return only_reads(copy, index);
}
// NOLINTEND(performance-unnecessary-value-param)

std::array<uint64_t, 6> all_uses(const table &first, const table &second, uint32_t index) {
  table replaced = first;
  if (index % 3 == 0) replaced = second;
  const table left = first, right = second;
  return {only_reads(first, index),
          copies_again(second, index),
          writes(first, index),
          replaced.entries[index % length],
          (index % 2 ? left : right).entries[index % length],
          first.entries[index * 7 % length]};
}

} // namespace

TEST_P(capture_copies, hold_what_the_host_sees) {
  std::mt19937_64 random(3); // NOLINT(bugprone-random-generator-seed): every run is the same
  table first{{}, 11}, second{{}, 17};
  for (table *each : {&first, &second})
    for (uint64_t &entry : each->entries) entry = random();
  auto results = shared<std::array<uint64_t, 6>>(500);
  queue
      .parallel_for(results.size(),
                    [=, out = results.data()](size_t i) { out[i] = all_uses(first, second, i); })
      .wait();
  for (size_t i = 0; i < results.size(); ++i) ASSERT_EQ(results[i], all_uses(first, second, i)) << i;
}
