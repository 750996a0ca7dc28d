// new, delete and malloc in kernels, with the default heap.
#include "device_test.hpp"
#include "failures.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <memory>

DEVICE_SUITE(heap);

using testing::HasSubstr;

namespace {

constexpr size_t heap_bytes = 64 << 20;

void allocate_all(sycl::queue &queue, shared_vector<void *> &blocks, size_t bytes) {
  queue.parallel_for(blocks.size(), [=, all = blocks.data()](sycl::id<1> i) { all[i] = std::malloc(bytes); })
      .wait();
}

void free_all(sycl::queue &queue, shared_vector<void *> &blocks) {
  queue.parallel_for(blocks.size(), [all = blocks.data()](sycl::id<1> i) { std::free(all[i]); });
}

} // namespace

TEST_P(heap, blocks_of_many_sizes_do_not_overlap_while_they_come_and_go) {
  constexpr unsigned count = 4096;
  auto blocks = shared<unsigned *>(count);
  auto wrong = shared<unsigned>(count);
  for (unsigned round = 0; round <= 4; ++round)
    queue
        .parallel_for(count,
                      [=, all = blocks.data(), wrong = wrong.data()](sycl::id<1> id) {
                        const unsigned i = (id[0] + 1021 * round) % count;
                        const auto length = [&](unsigned when) {
                          return 1 + (i + when) * 7919 % (4U << i % 9);
                        };
                        for (unsigned k = 0; all[i] && k < length(round - 1); ++k)
                          wrong[i] += all[i][k] != i + k;
                        delete[] all[i];
                        all[i] = round < 4 ? new unsigned[length(round)] : nullptr;
                        for (unsigned k = 0; all[i] && k < length(round); ++k) all[i][k] = i + k;
                      })
        .wait();
  EXPECT_TRUE(each_is(wrong, count, [](size_t) { return 0U; }));
}

TEST_P(heap, it_fills_up_and_is_whole_again_afterwards) {
  // Each block has a header of 16 bytes.
  auto many = shared<void *>(heap_bytes / 512 + 5000), one = shared<void *>(1);
  allocate_all(queue, many, 512 - 16);
  EXPECT_EQ(std::count(many.begin(), many.end(), nullptr), 5000);
  free_all(queue, many);
  queue.wait();
  allocate_all(queue, one, heap_bytes - 16);
  EXPECT_NE(one[0], nullptr);
  free_all(queue, one);
  queue.wait();
  allocate_all(queue, one, heap_bytes - 15);
  EXPECT_EQ(one[0], nullptr);
}

TEST_P(heap, new_says_how_to_get_more_and_nothrow_gives_null) {
  auto blocks = shared<char *>(2, reinterpret_cast<char *>(this));
  queue.single_task([all = blocks.data()] {
    all[0] = new (std::nothrow) char[heap_bytes];
    all[1] = new char[heap_bytes];
  });
  EXPECT_THAT(failure_of(queue, sycl::errc::memory_allocation),
              AllOf(HasSubstr("at heap.cpp:" + std::to_string(__LINE__ - 3)), HasSubstr("FALX_HEAP_SIZE"),
                    HasSubstr("67108864 bytes in the device heap of 67108864 bytes")));
  EXPECT_EQ(blocks[0], nullptr);
}

TEST_P(heap, a_block_is_freed_once_and_only_if_a_kernel_made_it) {
  auto block = shared<void *>(1);
  allocate_all(queue, block, 8);
  free_all(queue, block);
  EXPECT_EQ(failure_of(queue), "no failure");
  for (void *wrong : {block[0], static_cast<void *>(block.data())}) {
    block[0] = wrong;
    free_all(queue, block);
    EXPECT_THAT(failure_of(queue), HasSubstr("it frees memory that is free already, or that no kernel"));
  }
}

TEST_P(heap, another_file_takes_over_a_block) {
  auto out = shared<int>(100);
  queue.parallel_for(100, [out = out.data()](sycl::id<1> i) {
    out[i] = take_from_other_file(i == 0 ? nullptr : new int(static_cast<int>(i)));
  });
  EXPECT_THAT(failure_of(queue),
              AllOf(HasSubstr("at failures.cpp:"), HasSubstr("invalid_argument (\"null\")")));
  EXPECT_TRUE(each_is(out, 100, [](int i) { return i; }));
}

TEST_P(heap, alignment_calloc_and_realloc) {
  struct alignas(1024) page {
    int first = 5;
  };
  auto right = shared<int>(64);
  queue
      .parallel_for(64,
                    [right = right.data()](sycl::id<1> i) {
                      const auto aligned = std::make_unique<page>();
                      auto *numbers = static_cast<int *>(std::calloc(i + 2, sizeof(int)));
                      numbers[i] = 7;
                      numbers = static_cast<int *>(std::realloc(numbers, 100 * i + 8));
                      right[i] = reinterpret_cast<uintptr_t>(aligned.get()) % 1024 == 0 &&
                                 aligned->first == 5 && numbers[i] == 7 && numbers[i + 1] == 0;
                      std::free(numbers);
                    })
      .wait();
  EXPECT_TRUE(each_is(right, 64, [](size_t) { return 1; }));
}

TEST_P(heap, a_group_scope_allocates_once) {
  auto sums = shared<int>(3);
  queue.submit([&](sycl::handler &commands) {
    commands.parallel_for_work_group(
        sycl::range(3), sycl::range(8), [sums = sums.data()](sycl::group<1> group) {
          std::vector<int> parts(8);
          group.parallel_for_work_item([&](sycl::h_item<1> item) { parts.at(item.get_local_id(0)) = 2; });
          for (const int part : parts) sums[group[0]] += part;
        });
  });
  queue.wait();
  EXPECT_TRUE(each_is(sums, 3, [](size_t) { return 16; }));
}
