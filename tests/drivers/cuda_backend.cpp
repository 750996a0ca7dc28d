// The CUDA back end, against the mock driver with three GPUs. Only the first two can reach each other.
#include "drivers/mock_cuda.hpp"
#include "support/throws.hpp"

#include <sycl/sycl.hpp>

#include <thread>

#include <future>
#include <set>

namespace {

constexpr int invalid_value = 1;
constexpr int out_of_memory = 2;
constexpr int illegal_address = 700;

using shape = std::array<unsigned, 3>;

class cuda_backend : public testing::Test {
protected:
  void SetUp() override { mock::take_history(); }

  static long count_of(const mock::history &history, const char *call) {
    return std::count(history.calls.begin(), history.calls.end(), call);
  }

  std::vector<sycl::device> gpus = sycl::device::get_devices(sycl::info::device_type::gpu);
  sycl::queue queue{gpus.at(0), sycl::property::queue::in_order{}};
};

TEST_F(cuda_backend, all_gpus_share_a_platform_and_the_default_is_the_first) {
  ASSERT_EQ(gpus.size(), 3U);
  EXPECT_EQ(gpus[0].get_platform(), gpus[1].get_platform());
  EXPECT_EQ(sycl::queue(gpus[1]).get_context(), queue.get_context());
  EXPECT_EQ(sycl::device(), gpus[0]);
}

TEST_F(cuda_backend, the_last_dimension_is_the_fastest) {
  queue.submit([](sycl::handler &group) {
    const sycl::local_accessor<double> memory(9000, group);
    group.parallel_for<class shaped>(sycl::nd_range<3>{{4, 15, 64}, {2, 3, 8}},
                                     [=](sycl::nd_item<3>) { memory[0] = 1; });
  });
  const mock::launch launch = mock::take_history().launches.at(0);
  EXPECT_EQ(launch.kernel, "falx_shaped");
  EXPECT_EQ(launch.grid, (shape{8, 5, 2}));
  EXPECT_EQ(launch.block, (shape{8, 3, 2}));
  EXPECT_EQ(launch.shared_bytes, 72000U + 4096); // with its padding
}

TEST_F(cuda_backend, many_small_work_groups_come_to_share_blocks) {
  mock::launch launch{};
  for (int round = 0; round < 3000 && launch.block[2] < 2; ++round) {
    queue.parallel_for(sycl::nd_range<1>(16 * 100001, 16), [](sycl::nd_item<1>) {}).wait();
    launch = mock::take_history().launches.at(0);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  EXPECT_EQ(launch.block, (shape{16, 1, 4}));
  EXPECT_EQ(launch.grid, (shape{25001, 1, 1}));
}

TEST_F(cuda_backend, a_range_of_many_rows_gets_groups_of_several) {
  for (const size_t rows : {1000, 5}) queue.parallel_for(sycl::range<2>(rows, 1000), [](sycl::id<2>) {});
  const auto launches = mock::take_history().launches;
  ASSERT_EQ(launches.size(), 2U);
  EXPECT_EQ(launches[0].block, (shape{64, 4, 1}));
  EXPECT_EQ(launches[0].grid, (shape{16, 250, 1}));
  EXPECT_EQ(launches[1].block, (shape{256, 1, 1}));
}

TEST_F(cuda_backend, a_launch_beyond_the_grid_limit_goes_in_pieces) {
  queue.parallel_for(sycl::nd_range<2>{{70000, 2}, {1, 2}}, [](sycl::nd_item<2>) {});
  const auto launches = mock::take_history().launches;
  ASSERT_EQ(launches.size(), 2U);
  EXPECT_EQ(launches[0].grid, (shape{1, 65535, 1}));
  EXPECT_EQ(launches[1].grid, (shape{1, 70000 - 65535, 1}));
}

TEST_F(cuda_backend, freed_memory_serves_the_next_allocation) {
  void *first = sycl::malloc_device(123456, queue);
  sycl::free(first, queue);
  mock::take_history();
  void *second = sycl::malloc_device(123456, queue);
  EXPECT_EQ(second, first);
  EXPECT_EQ(count_of(mock::take_history(), "cuMemAlloc_v2"), 0);
  sycl::free(second, queue);
}

TEST_F(cuda_backend, a_kernel_is_loaded_a_few_times_and_unused_events_cost_nothing) {
  for (size_t count = 1; count <= 100; ++count) queue.parallel_for(count * 1000, [](auto) {});
  queue.wait();
  const mock::history history = mock::take_history();
  EXPECT_EQ(history.launches.size(), 100U);
  // Variants for what the launches have in common may arrive meanwhile.
  std::set<const void *> loaded;
  for (const mock::launch &each : history.launches) loaded.insert(each.code);
  EXPECT_LE(loaded.size(), 4U);
  EXPECT_EQ(count_of(history, "cuEventRecord"), 0);
}

TEST_F(cuda_backend, an_event_on_another_gpu_is_awaited_by_the_stream) {
  sycl::queue(gpus[1]).single_task(queue.single_task([] {}), [] {});
  const mock::history history = mock::take_history();
  EXPECT_EQ(count_of(history, "cuStreamWaitEvent"), 1);
  EXPECT_EQ(count_of(history, "cuStreamSynchronize") + count_of(history, "cuEventSynchronize"), 0);
  EXPECT_EQ(history.launches.at(1).device, 1);
}

TEST_F(cuda_backend, buffers_move_only_what_is_needed) {
  std::vector<int> cells(100, 1);
  std::vector<int> seen(100);
  {
    sycl::buffer data(cells);
    queue.submit([&](sycl::handler &group) {
      group.fill(data.get_access(group, sycl::range{40}, sycl::write_only, sycl::no_init), 7);
    });
    sycl::queue second(gpus[1]);
    for (int round = 0; round < 2; ++round)
      second
          .submit(
              [&](sycl::handler &group) { group.copy(data.get_access(group, sycl::read_only), seen.data()); })
          .wait();
  }
  const std::vector<mock::copy> expected = {
      {0, 1, 160}, {-1, 1, 240}, {1, -1, 400}, {1, -1, 400}, {0, -1, 160}};
  EXPECT_EQ(mock::take_history().copies, expected);
  EXPECT_EQ(cells, seen);
  EXPECT_EQ(std::count(cells.begin(), cells.end(), 7), 40);
}

TEST_F(cuda_backend, a_shared_stream_is_waited_for_and_keeps_its_device) {
  constexpr auto cuda = sycl::backend::cuda;
  sycl::queue second(gpus[1]);
  CUstream_st *stream = sycl::get_native<cuda>(second);
  mock::take_history();
  second.wait();
  EXPECT_EQ(count_of(mock::take_history(), "cuStreamSynchronize"), 1);

  EXPECT_EQ(sycl::make_queue<cuda>(stream, queue.get_context()).get_device(), gpus[1]);
  EXPECT_TRUE(throws(sycl::errc::invalid, {"CUstream", "native context"},
                     [&] { sycl::make_queue<cuda>(stream, sycl::context(gpus[0])); }));
  EXPECT_EQ(sycl::make_context<cuda>(sycl::get_native<cuda>(sycl::context(gpus[2])).at(0)).get_devices(),
            std::vector{gpus[2]});
  EXPECT_TRUE(throws(sycl::errc::invalid, {"CUdevice"}, [] { sycl::make_device<cuda>(7); }));
}

TEST_F(cuda_backend, a_queue_gives_a_native_command_the_stream_of_that_command) {
  constexpr auto cuda = sycl::backend::cuda;
  sycl::queue unordered(gpus[0]);
  std::vector<CUstream_st *> streams;
  for (int command = 0; command < 3; ++command)
    unordered.submit([&](sycl::handler &group) {
      group.ext_codeplay_enqueue_native_command([&](sycl::interop_handle handle) {
        streams.push_back(handle.get_native_queue<cuda>());
        if (command > 0) EXPECT_EQ(sycl::get_native<cuda>(unordered), streams.back());
      });
    });
  ASSERT_NE(streams.at(0), streams.at(1));
  EXPECT_EQ(streams.at(2), streams.at(1));
  EXPECT_EQ(sycl::get_native<cuda>(unordered), streams.at(1));
}

TEST_F(cuda_backend, a_native_command_joins_the_stream_on_the_submitting_thread_and_nothing_waits) {
  constexpr auto cuda = sycl::backend::cuda;
  sycl::queue second(gpus[1], sycl::property::queue::in_order{});
  sycl::buffer<int> buffer(16);
  const int *on_device = nullptr;
  second.submit([&](sycl::handler &group) { group.fill(buffer.get_access(group), 7); });
  mock::take_history();
  std::thread::id caller;
  CUstream_st *stream = nullptr;
  second.submit([&](sycl::handler &group) {
    group.ext_codeplay_enqueue_native_command(
        [&, values = buffer.get_access(group)](sycl::interop_handle handle) {
          caller = std::this_thread::get_id();
          stream = handle.get_native_queue<cuda>();
          on_device = handle.get_native_mem<cuda>(values);
          // Tools without the plugin see a pointer, so the type is not asserted at compile time.
          const auto address = handle.get_native_mem<sycl::backend::ext_oneapi_cuda>(values);
          EXPECT_EQ(typeid(address), typeid(unsigned long long));
          EXPECT_EQ(reinterpret_cast<const int *>(address), on_device);
          EXPECT_EQ(handle.get_native_device<cuda>(), 1);
        });
  });
  const mock::history history = mock::take_history();
  EXPECT_EQ(caller, std::this_thread::get_id());
  EXPECT_EQ(count_of(history, "cuStreamSynchronize") + count_of(history, "cuEventSynchronize"), 0);
  EXPECT_EQ(stream, sycl::get_native<cuda>(second));
  EXPECT_EQ(on_device[15], 7);
}

TEST_F(cuda_backend, advice_reaches_the_driver_for_shared_memory_only) {
  constexpr int read_mostly = 1;
  for (const auto kind : {sycl::usm::alloc::shared, sycl::usm::alloc::device}) {
    void *memory = sycl::malloc(64, queue, kind);
    for (const int advice : {0, read_mostly, 99}) queue.mem_advise(memory, 64, advice);
    sycl::free(memory, queue);
  }
  EXPECT_EQ(count_of(mock::take_history(), "cuMemAdvise_v2"), 1);
}

TEST_F(cuda_backend, an_allocator_needs_a_device_of_its_context) {
  EXPECT_TRUE(throws(sycl::errc::invalid, {"cuda:1", "not in its context"}, [&] {
    sycl::usm_allocator<int, sycl::usm::alloc::shared>(sycl::context(gpus[0]), gpus[1]);
  }));
}

TEST_F(cuda_backend, peer_access_is_asked_for_turned_on_and_turned_off) {
  EXPECT_TRUE(gpus[0].ext_oneapi_can_access_peer(gpus[1]));
  EXPECT_FALSE(
      gpus[0].ext_oneapi_can_access_peer(gpus[1], sycl::ext::oneapi::peer_access::atomics_supported));
  EXPECT_FALSE(gpus[0].ext_oneapi_can_access_peer(sycl::device(sycl::cpu_selector_v)));
  gpus[0].ext_oneapi_enable_peer_access(gpus[1]);
  EXPECT_EQ(count_of(mock::take_history(), "cuCtxEnablePeerAccess"), 1);
  EXPECT_TRUE(throws(sycl::errc::invalid, {"enabled already"},
                     [&] { gpus[0].ext_oneapi_enable_peer_access(gpus[1]); }));
  gpus[0].ext_oneapi_disable_peer_access(gpus[1]);
  EXPECT_TRUE(
      throws(sycl::errc::invalid, {"not enabled"}, [&] { gpus[0].ext_oneapi_disable_peer_access(gpus[1]); }));
  EXPECT_TRUE(throws(sycl::errc::feature_not_supported, {"cuda:0", "cuda:2"},
                     [&] { gpus[0].ext_oneapi_enable_peer_access(gpus[2]); }));
}

TEST_F(cuda_backend, usm_copies_are_direct_where_they_can_be) {
  int *source = sycl::malloc_device<int>(1, queue);
  queue.fill(source, 1234, 1);
  for (const int other : {1, 2}) {
    int *target = sycl::malloc_device<int>(1, gpus[other], queue.get_context());
    int arrived = 0;
    queue.copy(source, target, 1);
    queue.copy(target, &arrived, 1).wait();
    EXPECT_EQ(arrived, 1234);
    EXPECT_EQ(mock::take_history().direct_copies, other == 1 ? 1 : 0);
    sycl::free(target, queue);
  }
  sycl::free(source, queue);
}

TEST_F(cuda_backend, a_large_pageable_copy_behind_unfinished_work_is_postponed_until_memory_is_freed) {
  constexpr size_t count = 1 << 20;
  std::vector<int> sent(count, 7), received(count);
  int *memory = sycl::malloc_device<int>(count, queue);
  mock::set_busy(true);
  queue.single_task([] {});
  queue.copy(sent.data(), memory, count);
  queue.single_task([] {});
  queue.copy(memory, received.data(), count);
  EXPECT_TRUE(mock::take_history().copies.empty());
  mock::set_busy(false);
  sycl::free(memory, queue);
  EXPECT_TRUE(sent == received);
  EXPECT_EQ(mock::take_history().launches.size(), 1U);
}

TEST_F(cuda_backend, a_small_pageable_copy_reaches_the_driver_at_once) {
  int *memory = sycl::malloc_device<int>(1, queue);
  int received = 0;
  mock::set_busy(true);
  queue.fill(memory, 7, 1);
  queue.copy(memory, &received, 1);
  EXPECT_EQ(received, 7);
  mock::set_busy(false);
  sycl::free(memory, queue);
}

TEST_F(cuda_backend, a_context_across_platforms_says_what_would_work) {
  const sycl::device cpu{sycl::host_selector{}};
  EXPECT_TRUE(
      throws(sycl::errc::invalid,
             {"'NVIDIA CUDA BACKEND': cuda:0 (Mock GPU), cuda:1 (Mock GPU)", "'Falx CPU': native_cpu:0"},
             [&] { return sycl::context(std::vector{gpus[0], cpu, gpus[1]}); }));
}

TEST_F(cuda_backend, selectors_in_code) {
  using sycl::ext::oneapi::filter_selector;
  using choice = sycl::ext::falx::selector;
  EXPECT_EQ(sycl::device(filter_selector("gpu:1")), gpus[1]);
  EXPECT_EQ(sycl::device(filter_selector("cpu, CUDA:2")), gpus[2]);
  EXPECT_TRUE(sycl::queue(filter_selector("3")).get_device().is_cpu());
  EXPECT_EQ(sycl::queue(choice{"uuid=0202"}).get_device(), gpus[1]);
  EXPECT_EQ(sycl::device(choice{"freest"}), gpus[2]);
  EXPECT_EQ(sycl::device(choice{"freest,cuda:0,1"}), gpus[1]);
  EXPECT_TRUE(sycl::device(choice{"opencl:cpu"}).is_cpu());
  EXPECT_TRUE(sycl::device(filter_selector("opencl:cpu")).is_cpu());
  EXPECT_EQ(sycl::gpu_selector().select_device(), gpus[0]);
  EXPECT_EQ(sycl::device(sycl::aspect_selector({sycl::aspect::fp64}, {sycl::aspect::gpu})),
            sycl::device(sycl::cpu_selector{}));
  EXPECT_EQ(gpus[1].get_info<sycl::ext::falx::info::device::uuid>()[15], 2);
  EXPECT_TRUE(
      throws(sycl::errc::runtime, {"filter_selector", "'gpus'"}, [] { return filter_selector("gpus"); }));
  EXPECT_TRUE(throws(sycl::errc::runtime, {"cuda:2 (Distant GPU)", "native_cpu:0"},
                     [] { return sycl::device(choice{"name=A100"}); }));
}

TEST_F(cuda_backend, driver_errors_name_the_call_and_leave_the_queue_usable) {
  const auto launch = [&] { queue.single_task<class failing>([] {}); };
  mock::fail_once("cuLaunchKernelEx", invalid_value);
  EXPECT_TRUE(throws(sycl::errc::runtime,
                     {"cuda:0 (Mock GPU)", "'failing'", "cuLaunchKernelEx", "CUDA_ERROR_INVALID_VALUE"},
                     launch));
  launch();
  mock::fail_once("cuStreamSynchronize", illegal_address);
  EXPECT_TRUE(
      throws(sycl::errc::runtime,
             {"cuda:0", "cuStreamSynchronize", "CUDA_ERROR_ILLEGAL_ADDRESS", "In flight", "'failing'"},
             [&] { queue.wait(); }));
  mock::fail_once("cuMemAlloc_v2", 12345);
  EXPECT_TRUE(throws(sycl::errc::runtime, {"cuMemAlloc", "12345"}, [&] { sycl::malloc_device(1, queue); }));
  queue.wait();
  EXPECT_EQ(mock::take_history().launches.size(), 1U);
}

TEST_F(cuda_backend, only_a_small_reduction_target_is_kept_on_the_host) {
  for (const size_t count : {1, 1000}) {
    int *sum = sycl::malloc_shared<int>(count, queue);
    for (int round = 0; round < 3; ++round)
      queue.parallel_for(8, sycl::reduction(sum, sycl::plus<>()), [](auto, auto &total) { ++total; });
    EXPECT_EQ(count_of(mock::take_history(), "cuMemAdvise_v2"), count == 1 ? 2 : 0);
    sycl::free(sum, queue);
  }
}

TEST_F(cuda_backend, running_out_of_memory) {
  EXPECT_EQ(sycl::malloc_device(size_t{1} << 31, queue), nullptr);
  // Memory that is kept for later goes back to the driver first.
  sycl::free(sycl::malloc_device(1000, queue), queue);
  mock::fail_once("cuMemAllocManaged", out_of_memory);
  void *second_try = sycl::malloc_shared(7777777, queue);
  EXPECT_NE(second_try, nullptr);
  sycl::free(second_try, queue);
  sycl::buffer<char> huge(size_t{1} << 31);
  EXPECT_TRUE(throws(sycl::errc::memory_allocation, {"2147483648 bytes", "cuda:0"}, [&] {
    queue.submit([&](sycl::handler &group) { group.fill(huge.get_access(group), 0); });
  }));
}

TEST_F(cuda_backend, an_error_in_a_deferred_command_is_there_once_its_wait_ends) {
  sycl::queue careful(gpus[0],
                      [](const sycl::exception_list &errors) { std::rethrow_exception(*errors.begin()); });
  for (int round = 0; round < 200; ++round) {
    std::promise<void> gate;
    const sycl::event held =
        careful.submit([&](sycl::handler &group) { group.host_task([&] { gate.get_future().wait(); }); });
    sycl::event doomed = careful.single_task(held, [] {});
    mock::fail_once("cuLaunchKernelEx", invalid_value);
    gate.set_value();
    ASSERT_TRUE(throws(sycl::errc::runtime, {"cuLaunchKernelEx"},
                       [&] { round % 2 ? careful.wait_and_throw() : doomed.wait_and_throw(); }));
  }
}

TEST_F(cuda_backend, profiling_uses_the_devices_clock) {
  using namespace sycl::info::event_profiling;
  const sycl::event kernel =
      sycl::queue(gpus[0], sycl::property::queue::enable_profiling{}).single_task([] {});
  EXPECT_EQ(kernel.get_profiling_info<command_end>() - kernel.get_profiling_info<command_start>(), 2000000U);
}

} // namespace
