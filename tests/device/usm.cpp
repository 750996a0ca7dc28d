// Unified shared memory.
#include "device_test.hpp"

#include <numeric>

DEVICE_SUITE(usm);

using sycl::usm::alloc;

TEST_P(usm, each_kind_is_copied_computed_on_and_recognised) {
  constexpr size_t count = 300007;
  std::vector<int> host(count);
  for (const alloc kind : {alloc::device, alloc::host, alloc::shared}) {
    std::iota(host.begin(), host.end(), 0);
    int *memory = sycl::malloc<int>(count, queue, kind);
    const sycl::event in = queue.copy(host.data(), memory, count);
    const sycl::event doubled = queue.parallel_for(count, in, [=](size_t i) { memory[i] *= 2; });
    queue.memcpy(host.data(), memory, count * sizeof(int), {queue.prefetch(memory, sizeof(int), in), doubled})
        .wait();
    EXPECT_TRUE(each_is(host, count, [](size_t i) { return static_cast<int>(2 * i); }));

    EXPECT_EQ(sycl::get_pointer_type(memory + count - 1, queue.get_context()), kind);
    EXPECT_EQ(sycl::get_pointer_type(memory + count, queue.get_context()), alloc::unknown);
    EXPECT_EQ(sycl::get_pointer_type(memory, sycl::context(device)), alloc::unknown);
    if (kind != alloc::host) EXPECT_EQ(sycl::get_pointer_device(memory, queue.get_context()), device);
    sycl::free(memory, queue);
    EXPECT_TRUE(throws(sycl::errc::invalid, {"freed already"}, [&] { sycl::free(memory, queue); }));
  }
}

namespace {

template <size_t Bytes> void expect_fill(sycl::queue &queue, size_t start) {
  constexpr size_t count = 50001;
  std::array<unsigned char, Bytes> pattern{};
  std::iota(pattern.begin(), pattern.end(), 1);
  std::vector<unsigned char> host(start + count * Bytes + 1);
  auto *memory = sycl::malloc_device<unsigned char>(host.size(), queue);
  const sycl::event filled =
      queue.fill(memory + start, pattern, count, queue.memset(memory, 0x1ff, host.size()));
  queue.copy(memory, host.data(), host.size(), filled).wait();
  EXPECT_TRUE(each_is(host, host.size(), [&](size_t i) {
    return i < start || i + 1 == host.size() ? 255 : 1 + (i - start) % Bytes;
  })) << Bytes;
  sycl::free(memory, queue);
}

} // namespace

TEST_P(usm, fill_with_any_pattern_at_any_address) {
  for (const size_t start : {0, 1, 2}) {
    expect_fill<1>(queue, start);
    expect_fill<2>(queue, start);
    expect_fill<4>(queue, start);
    expect_fill<8>(queue, start);
    expect_fill<13>(queue, start);
  }
}

TEST_P(usm, alignment_and_failure) {
  void *aligned = sycl::aligned_alloc_device(1 << 16, 10, queue);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(aligned) % (1 << 16), 0U);
  sycl::free(aligned, queue);
  EXPECT_EQ(sycl::aligned_alloc_host(3, 10, queue), nullptr);
  EXPECT_EQ(sycl::malloc_device(size_t{1} << 46, queue), nullptr);
  EXPECT_EQ(sycl::malloc_device<double>(SIZE_MAX / 4, queue), nullptr);
  EXPECT_TRUE(throws(sycl::errc::invalid, {"null", "16 bytes"}, [&] { queue.memset(nullptr, 0, 16); }));
  queue.memcpy(nullptr, nullptr, 0).wait();
}

TEST_P(usm, advice_leaves_contents_alone) {
  auto values = shared<int>(5000, 3);
  for (int advice = 0; advice < 8; ++advice) {
    const sycl::event advised = queue.mem_advise(values.data(), values.size() * sizeof(int), advice);
    queue.parallel_for(values.size(), advised, [values = values.data()](size_t i) { ++values[i]; }).wait();
  }
  EXPECT_TRUE(each_is(values, values.size(), [](size_t) { return 11; }));
}

TEST_P(usm, freeing_waits_for_a_queue_that_has_been_idle) {
  if (device.get_backend() != sycl::backend::ext_oneapi_native_cpu) GTEST_SKIP() << "a driver decides that";
  constexpr uint32_t steps = 3000000;
  auto counts = shared<uint32_t>(1);
  for (uint32_t round = 1; round <= 3; ++round) {
    void *spare = sycl::malloc_device(1, queue);
    queue.single_task([count = static_cast<volatile uint32_t *>(counts.data())] {
      for (uint32_t step = 0; step < steps; ++step) *count = *count + 1;
    });
    sycl::free(spare, queue);
    ASSERT_EQ(counts[0], round * steps);
  }
}

TEST_P(usm, a_copy_or_fill_past_an_allocation_throws) {
  std::vector<char> host(200);
  for (const alloc kind : {alloc::device, alloc::host, alloc::shared}) {
    char *memory = sycl::malloc<char>(100, queue, kind);
    EXPECT_THROWS(invalid, queue.memcpy(memory, host.data(), 101), "destination of a copy has 101 bytes");
    EXPECT_THROWS(invalid, queue.copy(memory + 90, host.data(), 11), "from offset 90");
    EXPECT_THROWS(invalid, queue.memset(memory + 100, 0, 1), "allocation of 100 bytes");
    EXPECT_THROWS(invalid, queue.ext_oneapi_memset2d(memory, 30, 0, 11, 4), "has 101 bytes");
    queue.ext_oneapi_memset2d(memory, 30, 7, 10, 4).wait();
    queue.memset(memory + 100, 0, 0).wait();
    queue.copy(memory + 90, host.data(), 10).wait();
    EXPECT_EQ(host[9], 7);
    sycl::free(memory, queue);
  }
}
