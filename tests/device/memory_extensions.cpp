// Copies of rows, memory pools and virtual memory.
#include "device_test.hpp"

#include <gmock/gmock.h>

#include <future>
#include <numeric>

DEVICE_SUITE(memory_extensions);

namespace syclex = sycl::ext::oneapi::experimental;
using sycl::usm::alloc;

TEST_P(memory_extensions, rows_are_copied_and_filled) {
  constexpr size_t pitch = 13, rows = 37;
  using triple = std::array<short, 3>;
  std::vector<triple> from(5 * rows), back(pitch * rows);
  for (size_t i = 0; i < from.size(); ++i) from[i] = {static_cast<short>(i), 1, 2};
  auto *memory = sycl::malloc_device<triple>(back.size(), queue);
  sycl::event last =
      queue.ext_oneapi_memset2d(memory, pitch * sizeof(triple), 0, pitch * sizeof(triple), rows);
  last = queue.ext_oneapi_fill2d(memory + 6, pitch, triple{7, 8, 9}, 3, rows - 1, last);
  last = queue.ext_oneapi_copy2d(from.data(), 5, memory + 1, pitch, 4, rows, last);
  queue
      .ext_oneapi_memcpy2d(back.data(), pitch * sizeof(triple), memory, pitch * sizeof(triple),
                           12 * sizeof(triple), rows, last)
      .wait();
  for (size_t i = 0; i < back.size(); ++i) {
    const size_t row = i / pitch, column = i % pitch;
    triple expected{};
    if (column >= 1 && column < 5) expected = from[5 * row + column - 1];
    if (column >= 6 && column < 9 && row < rows - 1) expected = {7, 8, 9};
    ASSERT_EQ(back[i], expected) << i;
  }
  EXPECT_TRUE(throws(sycl::errc::invalid, {"width of 6", "pitch of 5"},
                     [&] { queue.ext_oneapi_copy2d(from.data(), 5, memory, pitch, 6, 1); }));
  sycl::free(memory, queue);
}

TEST_P(memory_extensions, a_freed_block_is_used_again_only_in_order) {
  sycl::queue first(device, sycl::property::queue::in_order());
  const syclex::memory_pool pool(first, alloc::device,
                                 syclex::properties{syclex::initial_threshold(1 << 20), syclex::zero_init()});
  std::promise<void> gate;
  syclex::host_task(first, [opened = gate.get_future().share()] { opened.wait(); });
  auto seen = shared<int>(2, -1);
  auto *block = static_cast<int *>(syclex::async_malloc_from_pool(first, 4096, pool));
  first.single_task([=] { *block = 5; });
  syclex::async_free(first, block);
  void *elsewhere = syclex::async_malloc_from_pool(queue, 4096, pool);
  EXPECT_NE(elsewhere, block);
  EXPECT_EQ(syclex::async_malloc_from_pool(first, 4000, pool), block);
  first.copy(block, seen.data(), 1);
  EXPECT_EQ(pool.get_used_size_current(), 8192U);
  EXPECT_EQ(sycl::get_pointer_type(block, queue.get_context()), alloc::device);
  syclex::async_free(first, block);
  gate.set_value();
  first.wait();
  EXPECT_EQ(seen[0], 0);
  sycl::free(elsewhere, queue);
  EXPECT_EQ(pool.get_used_size_current(), 0U);
  EXPECT_EQ(pool.get_reserved_size_current(), 8192U);
  EXPECT_TRUE(throws(sycl::errc::invalid, {"not a live result of async_malloc"},
                     [&] { syclex::async_free(first, block); }));
}

TEST_P(memory_extensions, default_pools_give_memory_back) {
  sycl::queue ordered(sycl::context(device), device, sycl::property::queue::in_order());
  for (const alloc kind : {alloc::device, alloc::shared, alloc::host}) {
    auto *block = static_cast<int *>(syclex::async_malloc(ordered, kind, 1024));
    int result = 0;
    syclex::fill(ordered, block, 3, 256);
    syclex::copy(ordered, block + 255, &result, 1);
    const auto pool = ordered.get_context().ext_oneapi_get_default_memory_pool(device, kind);
    EXPECT_EQ(pool, ordered.get_context().ext_oneapi_get_default_memory_pool(device, kind));
    EXPECT_EQ(pool.get_context(), ordered.get_context());
    EXPECT_EQ(pool.get_alloc_kind(), kind);
    EXPECT_EQ(pool.get_used_size_current(), 1024U);
    syclex::async_free(ordered, block);
    ordered.wait();
    EXPECT_EQ(result, 3);
    EXPECT_EQ(pool.get_reserved_size_current(), 0U);
  }
}

TEST_P(memory_extensions, a_full_pool_is_an_asynchronous_error) {
  std::vector<sycl::errc> codes;
  sycl::queue noting(device, [&](const sycl::exception_list &errors) {
    for (const std::exception_ptr &each : errors) try {
        std::rethrow_exception(each);
      } catch (const sycl::exception &error) {
        codes.push_back(static_cast<sycl::errc>(error.code().value()));
      }
  });
  auto *whole = sycl::malloc_device<char>(2048, noting);
  for (const syclex::memory_pool &pool :
       {syclex::memory_pool(noting, alloc::device, syclex::properties{syclex::maximum_size(2048)}),
        syclex::memory_pool(noting.get_context(), whole, 2048)}) {
    void *halves[] = {syclex::async_malloc_from_pool(noting, 1024, pool),
                      syclex::async_malloc_from_pool(noting, 1024, pool)};
    EXPECT_NE(halves[0], halves[1]);
    EXPECT_EQ(syclex::async_malloc_from_pool(noting, 1, pool), nullptr);
    for (void *each : halves) syclex::async_free(noting, each);
    noting.wait_and_throw();
    void *all = syclex::async_malloc_from_pool(noting, 2048, pool);
    EXPECT_NE(all, nullptr);
    syclex::async_free(noting, all);
    noting.wait_and_throw();
  }
  EXPECT_THAT(codes, testing::ElementsAre(sycl::errc::memory_allocation, sycl::errc::memory_allocation));
  sycl::free(whole, noting);
}

TEST_P(memory_extensions, virtual_memory_grows_and_aliases) {
  using syclex::address_access_mode;
  const sycl::context context(device);
  sycl::queue own(context, device);
  if (!device.has(sycl::aspect::ext_oneapi_virtual_mem)) {
    EXPECT_TRUE(throws(sycl::errc::feature_not_supported, {"no virtual memory"},
                       [&] { syclex::get_mem_granularity(own); }));
    return;
  }
  const size_t page = syclex::get_mem_granularity(own), words = page / sizeof(int);
  const uintptr_t start = syclex::reserve_virtual_mem(4 * page, context);
  const syclex::physical_mem two(own, 2 * page);
  auto *values = static_cast<int *>(two.map(start, 2 * page, address_access_mode::read_write));
  syclex::physical_mem(own, page).map(start + 2 * page, page, address_access_mode::read_write);
  const int *second = static_cast<int *>(two.map(start + 3 * page, page, address_access_mode::read, page));
  EXPECT_EQ(two.size(), 2 * page);
  EXPECT_EQ(syclex::get_access_mode(second, page, context), address_access_mode::read);
  own.parallel_for(3 * words, [=](size_t i) { values[i] = static_cast<int>(i); }).wait();
  std::vector<int> seen(2 * words);
  own.copy(second - words, seen.data(), seen.size()).wait();
  EXPECT_TRUE(
      each_is(seen, seen.size(), [&](size_t i) { return static_cast<int>(i < words ? 2 * words + i : i); }));

  syclex::set_access_mode(values, page, address_access_mode::read, context);
  EXPECT_EQ(syclex::get_access_mode(values + words, page, context), address_access_mode::read_write);
  EXPECT_TRUE(throws(sycl::errc::invalid, {"mapped already"}, [&] { two.map(start, page); }));
  EXPECT_TRUE(throws(sycl::errc::invalid, {"granularity of " + std::to_string(page)},
                     [&] { syclex::unmap(values, 100, context); }));
  EXPECT_TRUE(throws(sycl::errc::invalid, {"free_virtual_mem"}, [&] { sycl::free(values, context); }));
  syclex::unmap(values, 3 * page, context);
  EXPECT_TRUE(throws(sycl::errc::invalid, {"only 0 of"}, [&] { syclex::unmap(values, page, context); }));
  syclex::unmap(second, page, context);
  syclex::free_virtual_mem(start, 4 * page, context);
}

TEST_P(memory_extensions, usm_pointers_act_as_global_ones) {
  auto values = shared<int>(2, 4);
  queue
      .single_task([values = values.data()] {
        const sycl::ext::intel::device_ptr<int> on_device(values);
        const sycl::global_ptr<int> anywhere = on_device;
        sycl::ext::intel::host_ptr<int>{values}[1] = *anywhere + 1;
      })
      .wait();
  EXPECT_EQ(values[1], 5);
}
