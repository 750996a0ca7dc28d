// The HIP back end, against the mock library with a gfx90a and a gfx1100, as each release of ROCm.
#include "abi/amd_kernel.hpp"
#include "abi/launch_extras.hpp"
#include "drivers/code_object.hpp"
#include "drivers/mock_hip.hpp"
#include "support/throws.hpp"

#include <sycl/sycl.hpp>

#include <gmock/gmock.h>

extern "C" int hipGetLastError();

namespace {

using testing::Contains;
using testing::ElementsAre;

template <class T> T read_at(const std::string &bytes, size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

class hip_backend : public testing::Test {
protected:
  void SetUp() override { mock::take_hip_history(); }
  void TearDown() override { mock::act_as_kernel(nullptr); }

  bool is_release_5() const { return gpus[0].get_info<sycl::info::device::driver_version>() == "HIP 5.7"; }

  std::vector<sycl::device> gpus = sycl::device::get_devices(sycl::info::device_type::gpu);
  sycl::queue queue{gpus.at(0), sycl::property::queue::in_order{}};
};

TEST_F(hip_backend, each_gpu_gets_code_for_its_architecture_and_has_its_sub_groups) {
  ASSERT_EQ(gpus.size(), 2U);
  for (const sycl::device &each : gpus)
    sycl::queue(each).parallel_for<class everywhere>(1000, [](auto) {}).wait();
  EXPECT_EQ(mock::take_hip_history().launches.size(), 2U);
  for (const sycl::device &each : gpus) {
    EXPECT_THAT(each.get_info<sycl::info::device::sub_group_sizes>(), ElementsAre(32, 64));
    sycl::queue target(each, sycl::property::queue::in_order{});
    target.parallel_for(sycl::nd_range<1>(64, 64), [](sycl::nd_item<1>) {});
    target.parallel_for(sycl::nd_range<1>(64, 64), [](sycl::nd_item<1>) [[sycl::reqd_sub_group_size(64)]] {});
    target.wait();
  }
  std::vector<unsigned> waves;
  for (const mock::hip_launch &launch : mock::take_hip_history().launches)
    waves.push_back(mock::code_object(launch.code_object).number(".wavefront_size"));
  EXPECT_THAT(waves, ElementsAre(64, 64, 32, 64));
}

TEST_F(hip_backend, sub_groups_that_may_wait_for_each_other_are_whole_waves) {
  namespace ext = sycl::ext::oneapi::experimental;
  constexpr auto waits =
      ext::sub_group_progress<ext::forward_progress_guarantee::concurrent, ext::execution_scope::work_group>;
  queue.parallel_for<class waiting>(sycl::nd_range<1>(128, 128), ext::properties{waits},
                                    [](sycl::nd_item<1>) {});
  const auto bundle = sycl::get_kernel_bundle<waiting, sycl::bundle_state::executable>(queue.get_context());
  const sycl::kernel kernel = bundle.get_kernel<waiting>();
  EXPECT_EQ(kernel.get_info<sycl::info::kernel_device_specific::max_sub_group_size>(gpus[0]), 64U);
  EXPECT_EQ(kernel.get_info<sycl::info::kernel_device_specific::max_sub_group_size>(gpus[1]), 32U);
  EXPECT_TRUE(throws(sycl::errc::feature_not_supported, {"share a wave", "sub-groups of 64"}, [&] {
    queue.parallel_for(sycl::nd_range<1>(128, 128), ext::properties{waits, ext::sub_group_size<32>},
                       [](sycl::nd_item<1>) {});
  }));
}

void raise_maximum(sycl::queue &queue, int *maximum) {
  queue.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*maximum).fetch_max(
        static_cast<int>(item.get_local_id(0)));
  });
}

falx::device_range range_of(const mock::hip_launch &launch) {
  return read_at<falx::device_range>(launch.parameters,
                                     launch.parameters.size() - sizeof(falx::device_range));
}

TEST_F(hip_backend, only_the_gpus_own_device_memory_is_offered_to_native_atomics) {
  const auto range_for = [&](int *pointer) {
    raise_maximum(queue, pointer);
    queue.wait();
    return range_of(mock::take_hip_history().launches.at(0));
  };
  int *own = sycl::malloc_device<int>(100, queue);
  for (int *inside : {own, own + 99}) {
    const auto [start, bytes] = range_for(inside);
    EXPECT_LE(start, reinterpret_cast<uint64_t>(own));
    EXPECT_GE(start + bytes, reinterpret_cast<uint64_t>(own + 100));
  }
  for (int *other : {sycl::malloc_shared<int>(1, queue), sycl::malloc_host<int>(1, queue),
                     sycl::malloc_device<int>(1, gpus[1], queue.get_context())}) {
    EXPECT_EQ(range_for(other).bytes, 0U);
    sycl::free(other, queue);
  }
  sycl::free(own, queue);
}

TEST_F(hip_backend, a_graph_keeps_no_range_of_memory_that_was_freed) {
  int *maximum = sycl::malloc_device<int>(size_t{130} << 20, queue); // too large to be kept for reuse
  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.begin_recording(queue);
  raise_maximum(queue, maximum);
  raise_maximum(queue, maximum);
  graph.end_recording();
  const auto executable = graph.finalize();
  const auto last_range = [&] {
    queue.ext_oneapi_graph(executable).wait();
    return range_of(mock::take_hip_history().launches.at(1));
  };
  for (int run = 0; run < 100; ++run) ASSERT_GT(last_range().bytes, 0U);
  sycl::free(maximum, queue);
  EXPECT_EQ(last_range().bytes, 0U);
}

TEST_F(hip_backend, a_graph_that_runs_unchanged_becomes_one_of_the_driver) {
  int *sum = sycl::malloc_device<int>(1, queue);
  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.begin_recording(queue);
  queue.parallel_for(1000, sycl::reduction(sum, sycl::plus<>()), [](auto, auto &total) { ++total; });
  queue.parallel_for(sycl::nd_range<1>(64, 32), [](sycl::nd_item<1>) {});
  graph.end_recording();
  const auto executable = graph.finalize();
  // Better code may arrive meanwhile, and then the graph is made again.
  mock::hip_history last;
  for (int run = 0; run < 1000 && std::count(last.calls.begin(), last.calls.end(), "hipGraphLaunch") == 0;
       ++run) {
    queue.ext_oneapi_graph(executable);
    last = mock::take_hip_history();
    ASSERT_EQ(last.launches.size(), 2U);
  }
  EXPECT_THAT(last.calls, Contains("hipGraphLaunch").Times(is_release_5() ? 0 : 1));
  EXPECT_NE(read_at<falx::launch_block>(last.launches[0].parameters, 0).scratch, nullptr);
  EXPECT_THAT(last.launches[1].grid, ElementsAre(2, 1, 1));
  sycl::free(sum, queue);
}

TEST_F(hip_backend, native_objects_go_out_and_come_back) {
  constexpr auto hip = sycl::backend::ext_oneapi_hip;
  EXPECT_EQ(sycl::get_native<hip>(gpus[1]), 1);
  EXPECT_EQ(sycl::make_device<hip>(1), gpus[1]);
  EXPECT_THAT(sycl::get_native<hip>(gpus[0].get_platform()), ElementsAre(0, 1));
  sycl::queue second(gpus[1]);
  ihipStream_t *stream = sycl::get_native<hip>(second);
  sycl::queue adopted = sycl::make_queue<hip>(stream, queue.get_context());
  EXPECT_EQ(adopted.get_device(), gpus[1]);
  EXPECT_TRUE(adopted.is_in_order());
  EXPECT_TRUE(throws(sycl::errc::invalid, {"hipStream_t"},
                     [&] { sycl::make_queue<hip>(stream, sycl::context(gpus[0])); }));
  EXPECT_TRUE(throws(sycl::errc::backend_mismatch, {"'cuda'", "hip:0"},
                     [&] { sycl::get_native<sycl::backend::cuda>(queue); }));

  ihipStream_t *given = nullptr;
  const sycl::event native = adopted.submit([&](sycl::handler &group) {
    group.ext_codeplay_enqueue_native_command(
        [&](sycl::interop_handle handle) { given = handle.get_native_queue<hip>(); });
  });
  EXPECT_EQ(given, stream);
  ihipEvent_t *event = sycl::get_native<hip>(native);
  mock::take_hip_history();
  EXPECT_EQ(sycl::get_native<hip>(sycl::make_event<hip>(event, queue.get_context())), event);
  EXPECT_THAT(mock::take_hip_history().calls, Contains("hipStreamWaitEvent"));
}

TEST_F(hip_backend, a_launch_has_its_shape_local_memory_and_captures) {
  const uint64_t captured = 0x1122334455667788;
  queue.submit([&](sycl::handler &group) {
    const sycl::local_accessor<uint64_t> memory(5000, group);
    group.parallel_for<class shaped>(sycl::nd_range<3>{{4, 15, 64}, {2, 3, 8}},
                                     [captured, memory](sycl::nd_item<3>) { memory[0] = *&captured; });
  });
  const mock::hip_launch launch = mock::take_hip_history().launches.at(0);
  EXPECT_EQ(launch.kernel, "falx_shaped");
  EXPECT_THAT(launch.grid, ElementsAre(8, 5, 2));
  EXPECT_THAT(launch.block, ElementsAre(8, 3, 2));
  EXPECT_EQ(launch.shared_bytes, 40000U);
  EXPECT_EQ(read_at<uint64_t>(launch.parameters, sizeof(falx::launch_block)), captured);
}

TEST_F(hip_backend, a_launch_of_more_than_32_bits_of_items_goes_in_pieces) {
  queue.parallel_for(sycl::nd_range<1>(size_t{5} << 30, 256), [](sycl::nd_item<1>) {});
  uint64_t groups = 0;
  for (const mock::hip_launch &piece : mock::take_hip_history().launches) {
    EXPECT_EQ(read_at<falx::launch_block>(piece.parameters, 0).group_base[0], groups);
    groups += piece.grid[0];
  }
  EXPECT_EQ(groups, 5U << 22);
}

TEST_F(hip_backend, many_rows_and_layers_go_in_pieces) {
  const auto count_groups = [] {
    uint64_t groups = 0;
    for (const mock::hip_launch &piece : mock::take_hip_history().launches)
      groups += uint64_t{piece.grid[0]} * piece.grid[1] * piece.grid[2];
    return groups;
  };
  queue.parallel_for(sycl::range(100000, 256), [](auto) {}).wait();
  EXPECT_EQ(count_groups(), 100000U);
  queue.parallel_for(sycl::nd_range<3>({70000, 70000, 2}, {1, 1, 1}), [](sycl::nd_item<3>) {}).wait();
  EXPECT_EQ(count_groups(), uint64_t{70000} * 70000 * 2);
}

TEST_F(hip_backend, atomics_with_the_host_are_claimed_only_if_the_release_can_tell) {
  EXPECT_EQ(gpus[0].has(sycl::aspect::usm_atomic_host_allocations), !is_release_5());
}

TEST_F(hip_backend, a_refused_hint_leaves_no_error_for_the_program) {
  std::array<int, 4> unknown{};
  queue.prefetch(unknown.data(), sizeof unknown);
  queue.mem_advise(unknown.data(), sizeof unknown, 1);
  queue.wait_and_throw();
  EXPECT_THAT(mock::take_hip_history().calls, Contains("hipMemPrefetchAsync"));
  EXPECT_EQ(hipGetLastError(), 0);
}

TEST_F(hip_backend, a_free_on_one_gpu_does_not_break_a_capture_on_another) {
  if (is_release_5()) GTEST_SKIP() << "it has no graphs";
  const sycl::queue other(gpus[1]);
  void *memory = sycl::malloc_device(64, other);
  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.add([&](sycl::handler &group) {
    group.ext_codeplay_enqueue_native_command(
        [&](sycl::interop_handle) { sycl::free(std::exchange(memory, nullptr), other); });
  });
  queue.ext_oneapi_graph(graph.finalize()).wait_and_throw();
  EXPECT_EQ(memory, nullptr);
  EXPECT_THAT(mock::take_hip_history().calls, Contains("hipGraphLaunch"));
}

TEST_F(hip_backend, large_captures_go_through_device_memory) {
  std::array<int, 5000> table{};
  table.back() = 77;
  int *out = sycl::malloc_device<int>(1, queue);
  queue.single_task([table, out] { *out = table[*out]; });
  const std::string parameters = mock::take_hip_history().launches.at(0).parameters;
  ASSERT_EQ(parameters.size(), sizeof(void *));
  EXPECT_EQ(read_at<const int *>(parameters, 0)[sizeof(falx::launch_block) / sizeof(int) + 4999], 77);
  sycl::free(out, queue);
}

TEST_F(hip_backend, a_reduction_gets_zeroed_scratch_memory_and_few_groups) {
  int *sum = sycl::malloc_shared<int>(1, queue);
  queue.parallel_for(1 << 24, sycl::reduction(sum, sycl::plus<>()), [](auto, auto &total) { ++total; });
  const mock::hip_launch launch = mock::take_hip_history().launches.at(0);
  EXPECT_THAT(launch.grid, ElementsAre(40 * 8, 1, 1));
  const void *scratch = read_at<falx::launch_block>(launch.parameters, 0).scratch;
  EXPECT_THAT(static_cast<const falx::reduction_scratch *>(scratch)->slot_state, testing::Each(0));
  sycl::free(sum, queue);
}

TEST_F(hip_backend, each_kind_of_memory_is_filled_copied_and_freed) {
  for (const auto kind : {sycl::usm::alloc::device, sycl::usm::alloc::host, sycl::usm::alloc::shared}) {
    auto *memory = sycl::malloc<uint8_t>(12, queue, kind);
    queue.fill(memory, uint32_t{0x04030201}, 3);
    queue.fill(memory + 2, uint16_t{0x0605}, 1);
    queue.fill(memory + 5, std::array<uint8_t, 3>{7, 8, 9}, 2);
    queue.memset(memory, 0, 1);
    queue.prefetch(memory, 12);
    queue.mem_advise(memory, 12, 1);
    std::array<uint8_t, 12> host{};
    queue.copy(memory, host.data(), 12).wait();
    EXPECT_THAT(host, ElementsAre(0, 2, 5, 6, 1, 7, 8, 9, 7, 8, 9, 4));
    sycl::free(memory, queue);
  }
  EXPECT_EQ(sycl::malloc_device(size_t{2} << 30, queue), nullptr);
}

TEST_F(hip_backend, a_buffer_moves_between_gpus_which_wait_for_each_other_in_their_streams) {
  int host[2] = {};
  {
    sycl::buffer<int> values(host, 2);
    queue.submit([&](sycl::handler &group) { group.fill(values.get_access(group), 5); });
    sycl::queue(gpus[1]).submit([&](sycl::handler &group) { group.fill(values.get_access(group, 1, 1), 6); });
    EXPECT_THAT(mock::take_hip_history().calls, Contains("hipStreamWaitEvent"));
  }
  EXPECT_THAT(host, ElementsAre(5, 6));
}

TEST_F(hip_backend, commands_are_timed_and_peers_are_enabled_once) {
  namespace times = sycl::info::event_profiling;
  const sycl::event done = sycl::queue(gpus[0], sycl::property::queue::enable_profiling()).single_task([] {});
  EXPECT_EQ(done.get_profiling_info<times::command_end>() - done.get_profiling_info<times::command_start>(),
            2'000'000U);
  ASSERT_TRUE(gpus[0].ext_oneapi_can_access_peer(gpus[1]));
  gpus[0].ext_oneapi_enable_peer_access(gpus[1]);
  EXPECT_TRUE(throws(sycl::errc::invalid, {"enabled already"},
                     [&] { gpus[0].ext_oneapi_enable_peer_access(gpus[1]); }));
  gpus[0].ext_oneapi_disable_peer_access(gpus[1]);
}

TEST_F(hip_backend, what_a_kernel_leaves_in_its_message_buffer_is_delivered_once) {
  mock::act_as_kernel([](const mock::hip_launch &launch) {
    const auto extras = read_at<falx::launch_extras>(launch.parameters,
                                                     launch.parameters.size() - sizeof(falx::launch_extras));
    const uint64_t record[] = {3, '%' | 'x' << 8, 0xbeef};
    std::memcpy(extras.messages->words, record, sizeof record);
    extras.messages->used = 3;
    extras.messages->failed = 1;
  });
  testing::internal::CaptureStdout();
  queue.single_task<class talks>([] { printf("anything"); });
  EXPECT_TRUE(throws(sycl::errc::runtime, {"trapped", "'talks'"}, [&] { queue.wait(); }));
  queue.wait();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "beef");
}

} // namespace
