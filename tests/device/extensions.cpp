// The Khronos extensions, and the address-space casts that two of them extend.
#include "device_test.hpp"

#include <future>

DEVICE_SUITE(extensions);

namespace {

using space = sycl::access::address_space;

// One digit for each space whose cast succeeds.
int spaces_of(int *pointer) {
  return (sycl::khr::dynamic_addrspace_cast<space::global_space>(pointer) ? 100 : 0) +
         (sycl::khr::dynamic_addrspace_cast<space::local_space>(pointer) ? 10 : 0) +
         (sycl::address_space_cast<space::private_space, sycl::access::decorated::yes>(pointer) ? 1 : 0);
}

} // namespace

TEST_P(extensions, captures_are_in_the_private_address_space) {
  auto out = shared<int>(16);
  const std::array<int, 10> table{1, 2, 3};
  queue
      .single_task([=, out = out.data()] {
        out[0] = spaces_of(const_cast<int *>(&table[2]));
        out[1] =
            sycl::address_space_cast<space::private_space, sycl::access::decorated::yes>(table.data())[2];
      })
      .wait();
  EXPECT_EQ(out[0], 1);
  EXPECT_EQ(out[1], 3);
  queue
      .parallel_for(16,
                    [=, out = out.data()](size_t i) {
                      int *const pointers[] = {const_cast<int *>(&table[i % 10]), out};
                      out[i] = spaces_of(pointers[i % 2]);
                    })
      .wait();
  EXPECT_TRUE(each_is(out, 16, [](size_t i) { return i % 2 ? 100 : 1; }));
}

TEST_P(extensions, casts_tell_address_spaces_apart) {
  auto out = shared<int>(6);
  const auto launch = [&](int *results, auto with_barrier) {
    queue
        .submit([&](sycl::handler &group) {
          const sycl::local_accessor<int> tile(4, group);
          group.parallel_for(sycl::nd_range<1>(3, 3), [=](sycl::nd_item<1> at) {
            int own = 0;
            int *const pointers[] = {results, &tile[3], &own};
            if constexpr (with_barrier) at.barrier();
            sycl::khr::static_addrspace_cast<space::global_space>(results)[at.get_local_id(0)] =
                spaces_of(pointers[at.get_local_id(0)]);
          });
        })
        .wait();
  };
  launch(out.data(), std::false_type());
  launch(out.data() + 3, std::true_type());
  EXPECT_EQ(std::vector(out.begin(), out.end()), (std::vector{100, 10, 1, 100, 10, 1}));
}

TEST_P(extensions, group_interface_and_work_item_queries) {
  auto out = shared<size_t>(80);
  queue
      .parallel_for(sycl::nd_range<2>({4, 20}, {2, 20}),
                    [out = out.data()](sycl::nd_item<2>) {
                      const sycl::khr::work_group items = sycl::khr::this_group<2>();
                      const sycl::khr::sub_group lanes = sycl::khr::this_sub_group();
                      out[sycl::khr::this_nd_item<2>().get_global_linear_id()] =
                          items.linear_id() * items.size() + get_member_item(items).linear_id() +
                          (sycl::khr::leader_of(lanes) ? 1000 * lanes.size() : 0);
                    })
      .wait();
  EXPECT_TRUE(
      each_is(out, 80, [](size_t i) { return i + (i % 40 == 0 ? 32000 : 0) + (i % 40 == 32 ? 8000 : 0); }));
  EXPECT_GT(device.get_info<sycl::khr::info::device::max_work_group_range<3>>()[0], 65535);
}

TEST_P(extensions, queues_share_the_default_context_and_know_when_they_are_empty) {
  EXPECT_EQ(queue.get_context(), device.get_platform().khr_get_default_context());
  EXPECT_TRUE(queue.khr_empty());
  std::promise<void> go;
  const sycl::event held =
      queue.submit([&](sycl::handler &group) { group.host_task([&] { go.get_future().wait(); }); });
  queue.single_task(held, [] {});
  queue.khr_flush();
  EXPECT_FALSE(queue.khr_empty());
  go.set_value();
  queue.wait();
  EXPECT_TRUE(queue.khr_empty());
}
