// Structs of several sizes and alignments move through local memory, against the same moves on the host.
#include "device_test.hpp"

#include <cstring>
#include <random>

DEVICE_SUITE(struct_copies);

namespace {

template <size_t Bytes, size_t Alignment> struct alignas(Alignment) record {
  unsigned char bytes[Bytes];
};

template <class Record> void shift_and_clear(Record &moved, Record &cleared) {
  std::memmove(moved.bytes, moved.bytes + 4, sizeof moved.bytes - 5);
  std::memset(cleared.bytes, 0xa5, sizeof cleared.bytes - 2);
}

template <size_t Bytes, size_t Alignment> void reverse_records(sycl::queue &queue) {
  using element = record<Bytes, Alignment>;
  constexpr size_t count = 64;
  shared_vector<element> all(2 * count, queue);
  std::mt19937 random(Bytes);
  for (element &each : all) std::generate_n(each.bytes, Bytes, std::ref(random));
  std::vector<element> expected(all.begin(), all.end());
  for (size_t i = 0; i < count; ++i) expected[count + i] = expected[count - 1 - i];
  for (size_t i = 0; i < count; ++i) shift_and_clear(expected[count + i], expected[i]);
  queue.submit([&](sycl::handler &group) {
    const sycl::local_accessor<element> tile(count, group);
    group.parallel_for(sycl::nd_range<1>(count, count), [=, data = all.data()](sycl::nd_item<1> item) {
      const size_t i = item.get_local_id(0);
      tile[i] = data[i];
      item.barrier();
      data[count + i] = tile[count - 1 - i];
      item.barrier();
      shift_and_clear(data[count + i], data[i]);
    });
  });
  queue.wait();
  EXPECT_EQ(std::memcmp(all.data(), expected.data(), 2 * count * Bytes), 0) << Bytes << " bytes";
}

} // namespace

TEST_P(struct_copies, keep_every_byte) {
  reverse_records<12, 4>(queue);
  reverse_records<16, 16>(queue);
  reverse_records<40, 8>(queue);
  reverse_records<96, 32>(queue);
}
