// Each mistake gets a message that settles it: what happened, with the numbers, and what to do.
#include "device_test.hpp"

DEVICE_SUITE(messages);

namespace {

using sycl::errc;

void launch_groups(sycl::queue &queue, size_t items, size_t size) {
  queue.parallel_for<class plain>(sycl::nd_range<1>(items, size), [](sycl::nd_item<1>) {});
}

std::string limit_of(const sycl::device &device) {
  return std::to_string(device.get_info<sycl::info::device::max_work_group_size>());
}

} // namespace

TEST_P(messages, a_launch_names_its_kernel_device_values_and_limit) {
  const std::string name = device.get_info<sycl::info::device::name>();
  const std::string limit = limit_of(device);
  EXPECT_TRUE(throws(errc::nd_range,
                     {"plain' (messages.cpp:", "100", "64", name.c_str(), "Round the global range up"},
                     [&] { launch_groups(queue, 100, 64); }));
  EXPECT_TRUE(throws(errc::nd_range,
                     {"plain' (messages.cpp:", "8192", limit.c_str(), name.c_str(), "Use a smaller"},
                     [&] { launch_groups(queue, 8192, 8192); }));
  EXPECT_TRUE(throws(errc::nd_range, {"'strict' (messages.cpp:", "64", "32", name.c_str(), "Launch it"}, [&] {
    queue.parallel_for<class strict>(sycl::nd_range<1>(64, 64),
                                     [](sycl::nd_item<1>) [[sycl::reqd_work_group_size(32)]] {});
  }));
  EXPECT_TRUE(throws(
      errc::memory_allocation, {"'greedy' (messages.cpp:", "1073741824", name.c_str(), "Use less"}, [&] {
        queue.submit([](sycl::handler &group) {
          const sycl::local_accessor<char> all(1 << 30, group);
          group.parallel_for<class greedy>(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) { all[0] = 1; });
        });
      }));
  EXPECT_TRUE(throws(
      errc::kernel_not_supported, {"'picky' (messages.cpp:", "aspect::custom", name.c_str(), "is_compatible"},
      [&] { queue.single_task<class picky>([]() [[sycl::device_has(sycl::aspect::custom)]] {}); }));
}

// Without a limit on its registers, a GPU could not run this kernel in its largest groups.
TEST_P(messages, registers_never_keep_a_kernel_from_the_largest_groups) {
  const size_t size = device.get_info<sycl::info::device::max_work_group_size>();
  auto values = shared<unsigned>(size + 120, 1);
  auto out = shared<unsigned>(size);
  queue
      .parallel_for(sycl::nd_range<1>(size, size),
                    [in = values.data(), out = out.data()](sycl::nd_item<1> item) {
                      unsigned held[120];
#pragma unroll
                      for (int k = 0; k < 120; ++k) held[k] = in[item.get_local_id(0) + k];
                      item.barrier();
                      unsigned sum = 0;
#pragma unroll
                      for (int k = 0; k < 120; ++k) sum += held[k] * in[k];
                      out[item.get_local_id(0)] = sum;
                    })
      .wait();
  EXPECT_TRUE(each_is(out, size, [](size_t) { return 120U; }));
}

TEST_P(messages, a_wrong_free_says_what_the_pointer_is) {
  auto *memory = sycl::malloc_device<char>(4321, queue);
  char own = 0;
  EXPECT_TRUE(throws(errc::invalid, {"8 bytes into a device allocation of 4321 bytes"},
                     [&] { sycl::free(memory + 8, queue); }));
  EXPECT_TRUE(throws(errc::invalid, {"another context"}, [&] { sycl::free(memory, sycl::context(device)); }));
  EXPECT_TRUE(throws(errc::invalid, {"not a live USM allocation"}, [&] { sycl::free(&own, queue); }));
  sycl::free(memory, queue);
  EXPECT_TRUE(throws(errc::invalid, {"freed already", "4321 bytes"}, [&] { sycl::free(memory, queue); }));
}

TEST_P(messages, a_buffer_that_does_not_fit_names_the_kernel) {
  sycl::buffer<char> huge(size_t{1} << 50);
  EXPECT_TRUE(throws(errc::memory_allocation,
                     {"'hungry' (messages.cpp:", "1125899906842624 bytes", "use a smaller one"}, [&] {
                       queue.submit([&](sycl::handler &group) {
                         group.single_task<class hungry>([all = huge.get_access(group)] { all[0] = 1; });
                       });
                     }));
}
