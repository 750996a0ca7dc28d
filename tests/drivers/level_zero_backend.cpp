// The Level Zero back end and its interoperability, on a mock with two GPUs that runs kernels.
#include "support/throws.hpp"

#include <level_zero/ze_api.h>
#include <sycl/ext/oneapi/backend/level_zero.hpp>

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

extern "C" {
extern std::atomic<int> mock_live_lists, mock_live_events, mock_nested_runs, mock_destroyed_modules;
bool mock_is_resident(const void *memory, ze_device_handle_t device);
}

namespace {

constexpr auto ze = sycl::backend::ext_oneapi_level_zero;
using sycl::ext::oneapi::level_zero::ownership;
namespace experimental = sycl::ext::oneapi::experimental;

void append_fill(ze_command_list_handle_t list, void *to, char byte, size_t bytes) {
  ASSERT_EQ(zeCommandListAppendMemoryFill(list, to, &byte, 1, bytes, nullptr, 0, nullptr), ZE_RESULT_SUCCESS);
}

class level_zero : public testing::Test {
protected:
  ~level_zero() override { sycl::free(values, queue); }

  ze_command_list_handle_t new_list(ze_context_handle_t owner) const {
    const ze_command_queue_desc_t wanted{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, nullptr, 1};
    ze_command_list_handle_t list = nullptr;
    zeCommandListCreateImmediate(owner, sycl::get_native<ze>(device), &wanted, &list);
    return list;
  }

  ze_event_handle_t new_event() const {
    const ze_event_pool_desc_t one{ZE_STRUCTURE_TYPE_EVENT_POOL_DESC, nullptr,
                                   ZE_EVENT_POOL_FLAG_HOST_VISIBLE, 1};
    const ze_event_desc_t first{ZE_STRUCTURE_TYPE_EVENT_DESC};
    ze_event_pool_handle_t pool = nullptr;
    ze_event_handle_t event = nullptr;
    zeEventPoolCreate(sycl::get_native<ze>(context), &one, 0, nullptr, &pool);
    zeEventCreate(pool, &first, &event);
    return event;
  }

  sycl::event increment(sycl::queue &on, const std::vector<sycl::event> &after = {}) const {
    return on.single_task(after, [values = values] { ++values[0]; });
  }

  bool has_graphs() const { return device.get_info<sycl::info::device::version>() != "1.3"; }

  std::vector<sycl::device> gpus = sycl::device::get_devices(sycl::info::device_type::gpu);
  sycl::device device = gpus.at(0);
  sycl::queue queue{device, sycl::property::queue::in_order()};
  sycl::context context = queue.get_context();
  char *values = new (sycl::malloc_shared(8, queue)) char[8]{};
};

TEST_F(level_zero, platforms_devices_and_contexts_go_both_ways) {
  EXPECT_EQ(device.get_backend(), ze);
  EXPECT_EQ(sycl::make_platform<ze>(sycl::get_native<ze>(device.get_platform())), device.get_platform());
  EXPECT_EQ(sycl::make_device<ze>(sycl::get_native<ze>(gpus.at(1))), gpus.at(1));
  const sycl::context again =
      sycl::make_context<ze>({sycl::get_native<ze>(context), {gpus.at(1)}, ownership::keep});
  EXPECT_EQ(again.get_devices(), std::vector{gpus.at(1)});
  EXPECT_EQ(sycl::get_native<ze>(again), sycl::get_native<ze>(context));
}

TEST_F(level_zero, memory_and_kernels_are_in_the_programs_own_context) {
  const ze_context_desc_t plain{ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  ze_context_handle_t own = nullptr;
  zeContextCreate(sycl::get_native<ze>(device.get_platform()), &plain, &own);
  EXPECT_TRUE(throws(sycl::errc::feature_not_supported, {"ownership::transfer"},
                     [&] { sycl::make_context<ze>({own, {device}, ownership::keep}); }));
  sycl::queue there(sycl::make_context<ze>({own, {device}}), device);
  int *number = sycl::malloc_shared<int>(1, there);
  there.single_task([=] { *number = 7; }).wait();
  ze_memory_allocation_properties_t found{ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
  zeMemGetAllocProperties(own, number, &found, nullptr);
  EXPECT_EQ(found.type, ZE_MEMORY_TYPE_SHARED);
  EXPECT_EQ(*number, 7);
  sycl::free(number, there);
}

TEST_F(level_zero, the_programs_commands_keep_their_place_in_a_queues_list) {
  increment(queue);
  append_fill(std::get<ze_command_list_handle_t>(sycl::get_native<ze>(queue)), values, 10, 1);
  EXPECT_EQ(zeEventHostSynchronize(sycl::get_native<ze>(increment(queue)), UINT64_MAX), ZE_RESULT_SUCCESS);
  EXPECT_EQ(values[0], 11);
  append_fill(std::get<ze_command_list_handle_t>(sycl::get_native<ze>(queue)), values, 20, 1);
  queue.wait();
  EXPECT_EQ(values[0], 20);
}

TEST_F(level_zero, an_adopted_list_is_destroyed_only_by_its_owner) {
  for (const ownership owner : {ownership::keep, ownership::transfer}) {
    ze_command_list_handle_t list = new_list(sycl::get_native<ze>(context));
    const int lists = mock_live_lists;
    {
      sycl::queue adopted =
          sycl::make_queue<ze>({list, gpus.at(1), owner, {sycl::property::queue::in_order()}}, context);
      EXPECT_TRUE(adopted.is_in_order());
      EXPECT_EQ(adopted.get_device(), gpus.at(1));
      EXPECT_EQ(std::get<ze_command_list_handle_t>(sycl::get_native<ze>(adopted)), list);
      append_fill(list, values, 4, 1);
      adopted.memcpy(values + 1, values, 1);
      adopted.wait();
      EXPECT_EQ(values[1], 4);
    }
    sycl::free(sycl::malloc_shared(1, queue), queue); // which waits for all lists
    EXPECT_EQ(mock_live_lists, owner == ownership::keep ? lists : lists - 1);
    if (owner == ownership::keep) zeCommandListDestroy(list);
  }
  EXPECT_TRUE(throws(sycl::errc::invalid, {"null"},
                     [&] { sycl::make_queue<ze>({ze_command_queue_handle_t{}, device}, context); }));
}

TEST_F(level_zero, an_adopted_command_queue_gets_all_commands_in_few_lists) {
  const ze_command_queue_desc_t wanted{ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC, nullptr, 1};
  const ze_command_list_desc_t regular{ZE_STRUCTURE_TYPE_COMMAND_LIST_DESC, nullptr, 1};
  ze_command_list_handle_t own = nullptr;
  zeCommandListCreate(sycl::get_native<ze>(context), sycl::get_native<ze>(device), &regular, &own);
  append_fill(own, values, 4, 1);
  zeCommandListClose(own);
  increment(queue).wait();
  for (const ownership owner : {ownership::keep, ownership::transfer}) {
    ze_command_queue_handle_t native = nullptr;
    zeCommandQueueCreate(sycl::get_native<ze>(context), sycl::get_native<ze>(device), &wanted, &native);
    const int lists = mock_live_lists;
    {
      sycl::queue adopted =
          sycl::make_queue<ze>({native, device, owner, {sycl::property::queue::in_order()}}, context);
      EXPECT_EQ(std::get<ze_command_queue_handle_t>(sycl::get_native<ze>(adopted)), native);
      zeCommandQueueExecuteCommandLists(native, 1, &own, nullptr);
      for (int round = 0; round < 50; ++round)
        increment(queue, {increment(adopted, {queue.memset(values + 1, 1, 1)})}).wait();
      EXPECT_EQ(values[0], 104);
      EXPECT_LT(mock_live_lists, lists + 10);
      adopted.submit([&](sycl::handler &group) {
        group.ext_codeplay_enqueue_native_command([&](const sycl::interop_handle &natives) {
          zeCommandQueueExecuteCommandLists(
              std::get<ze_command_queue_handle_t>(natives.get_native_queue<ze>()), 1, &own, nullptr);
        });
      });
      increment(adopted);
      adopted.wait();
      EXPECT_EQ(values[0], 5);
    }
    sycl::free(sycl::malloc_shared(1, queue), queue); // which waits for all lists
    EXPECT_EQ(mock_live_lists, owner == ownership::keep ? lists : lists - 1);
    if (owner == ownership::keep) zeCommandQueueDestroy(native);
  }
  zeCommandListDestroy(own);
}

TEST_F(level_zero, a_buffer_is_made_from_an_allocation_and_writes_it_back_or_frees_it) {
  ze_context_handle_t native_context = sycl::get_native<ze>(context);
  const ze_host_mem_alloc_desc_t plain{ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
  void *memory = nullptr;
  zeMemAllocHost(native_context, &plain, 3 * sizeof(int), alignof(int), &memory);
  int *numbers = static_cast<int *>(memory);
  const auto triple = [&](ownership owner, const sycl::event &ready) {
    sycl::buffer<int> made = sycl::make_buffer<ze, int>({memory, owner}, context, ready);
    queue.submit([&](sycl::handler &group) {
      group.parallel_for(made.get_range(), [all = sycl::accessor(made, group)](size_t i) { all[i] *= 3; });
    });
    const sycl::host_accessor all(made);
    return std::vector(all.begin(), all.end());
  };
  EXPECT_EQ(triple(ownership::keep, queue.fill(numbers, 2, 3)), std::vector(3, 6));
  EXPECT_EQ(numbers[2], 6);
  for (int *wrong : {numbers + 1, static_cast<int *>(nullptr)})
    EXPECT_TRUE(throws(sycl::errc::invalid, {"start of an allocation"},
                       [&] { sycl::make_buffer<ze, int>({wrong}, context); }));
  EXPECT_EQ(triple(ownership::transfer, {}), std::vector(3, 18));
  // The last owner may be the thread that has read it.
  ze_memory_allocation_properties_t found{ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
  while (zeMemGetAllocProperties(native_context, memory, &found, nullptr),
         found.type != ZE_MEMORY_TYPE_UNKNOWN)
    std::this_thread::yield();
}

TEST_F(level_zero, free_memory_is_reported_where_sysman_starts) {
  ASSERT_EQ(gpus.at(1).has(sycl::aspect::ext_intel_free_memory),
            has_graphs() || std::getenv("ZES_ENABLE_SYSMAN"));
  if (gpus.at(1).has(sycl::aspect::ext_intel_free_memory))
    EXPECT_EQ(gpus.at(1).get_info<sycl::ext::intel::info::device::free_memory>(), 3000U * 1024);
}

TEST_F(level_zero, commands_wait_for_an_adopted_event) {
  for (const ownership owner : {ownership::keep, ownership::transfer}) {
    ze_event_handle_t gate = new_event();
    values[0] = 0;
    sycl::event done = increment(queue, {sycl::make_event<ze>({gate, owner}, context)});
    EXPECT_FALSE(queue.khr_empty());
    values[0] = 5;
    zeEventHostSignal(gate);
    done.wait();
    EXPECT_EQ(values[0], 6);
    if (owner == ownership::keep) zeEventDestroy(gate);
  }
}

TEST_F(level_zero, a_native_command_works_on_a_buffers_device_memory) {
  sycl::buffer<char> bytes(4);
  queue.submit([&](sycl::handler &group) {
    group.ext_codeplay_enqueue_native_command(
        [all = sycl::accessor(bytes, group)](const sycl::interop_handle &natives) {
          append_fill(std::get<ze_command_list_handle_t>(natives.get_native_queue<ze>()),
                      natives.get_native_mem<ze>(all), 3, 4);
        });
  });
  EXPECT_EQ(sycl::host_accessor(bytes)[3], 3);
}

TEST_F(level_zero, a_graph_runs_as_a_list_that_is_never_submitted_twice_at_once) {
  experimental::command_graph recorded(queue);
  recorded.begin_recording(queue);
  queue.submit([&](sycl::handler &group) {
    group.ext_codeplay_enqueue_native_command([values = values](const sycl::interop_handle &natives) {
      append_fill(std::get<ze_command_list_handle_t>(natives.get_native_queue<ze>()), values + 2, 9, 1);
    });
  });
  increment(queue);
  queue.memcpy(values + 1, values, 1);
  queue.memset(values + 3, 8, 1);
  recorded.end_recording();
  auto graph = recorded.finalize();
  constexpr int runs = 100;
  const int nested = mock_nested_runs;
  for (int run = 0; run < runs; ++run) {
    queue.ext_oneapi_graph(graph);
    if (run % 10 == 0) queue.wait();
  }
  queue.wait();
  EXPECT_EQ(std::vector<int>(values, values + 4), (std::vector{runs, runs, 9, 8}));
  EXPECT_EQ(mock_nested_runs >= nested + runs, has_graphs());
}

TEST_F(level_zero, the_programs_own_kernel_takes_usm_and_buffers) {
  constexpr char source[] =
      "kernel void add(global char *all, char step) { all[get_global_id(0)] += step + get_local_id(0); }";
  const ze_module_desc_t code{ZE_STRUCTURE_TYPE_MODULE_DESC, nullptr, ZE_MODULE_FORMAT_NATIVE, sizeof source,
                              reinterpret_cast<const uint8_t *>(source)};
  const ze_kernel_desc_t entry{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, "add"};
  ze_module_handle_t module = nullptr;
  ze_kernel_handle_t native = nullptr;
  zeModuleCreate(sycl::get_native<ze>(context), sycl::get_native<ze>(device), &code, &module, nullptr);
  zeKernelCreate(module, &entry, &native);
  const int destroyed = mock_destroyed_modules;
  {
    const auto bundle = sycl::make_kernel_bundle<ze, sycl::bundle_state::executable>({module}, context);
    const sycl::kernel add = sycl::make_kernel<ze>({bundle, native}, context);
    EXPECT_EQ(sycl::get_native<ze>(bundle), std::vector{module});
    EXPECT_EQ(sycl::get_native<ze>(add), native);
    EXPECT_EQ(add.get_info<sycl::info::kernel_device_specific::work_group_size>(device), 1024U);
    queue.submit([&](sycl::handler &group) {
      group.set_args(values, char{10});
      group.parallel_for(sycl::nd_range<1>(6, 3), add);
    });
    queue.wait();
    EXPECT_EQ(std::vector<int>(values, values + 7), (std::vector{10, 11, 12, 10, 11, 12, 0}));
    sycl::buffer<char> bytes(values, values + 4);
    queue.submit([&](sycl::handler &group) {
      group.set_args(sycl::accessor(bytes, group), char{20});
      group.parallel_for(sycl::range(4), add);
    });
    EXPECT_EQ(sycl::host_accessor(bytes)[3], 31);
  }
  // The last owner may be a thread that is just leaving the launch.
  while (mock_destroyed_modules == destroyed) std::this_thread::yield();
}

TEST_F(level_zero, events_are_reused) {
  sycl::queue other(context, gpus.at(1));
  const int events = mock_live_events;
  for (int round = 0; round < 500; ++round) other.memset(values, 1, 1, queue.memset(values, 2, 1)).wait();
  EXPECT_LT(mock_live_events, events + 50);
}

TEST_F(level_zero, a_peers_memory_is_made_resident) {
  const sycl::device &peer = gpus.at(1);
  EXPECT_TRUE(device.ext_oneapi_can_access_peer(peer));
  EXPECT_FALSE(device.ext_oneapi_can_access_peer(peer, sycl::ext::oneapi::peer_access::atomics_supported));
  void *earlier = sycl::malloc_device(1 << 20, peer, context);
  EXPECT_FALSE(mock_is_resident(earlier, sycl::get_native<ze>(device)));
  device.ext_oneapi_enable_peer_access(peer);
  EXPECT_TRUE(
      throws(sycl::errc::invalid, {"enabled already"}, [&] { device.ext_oneapi_enable_peer_access(peer); }));
  void *later = sycl::malloc_device(1 << 22, peer, context);
  for (void *each : {earlier, later}) {
    EXPECT_TRUE(mock_is_resident(each, sycl::get_native<ze>(device)));
    sycl::free(each, context);
  }
  device.ext_oneapi_disable_peer_access(peer);
}

TEST_F(level_zero, printf_reports_what_it_loses_and_starts_afresh) {
  const auto print = [&](size_t lines, float value) {
    testing::internal::CaptureStdout();
    queue.parallel_for(lines, [=](size_t) { printf("%.2f\n", value); }).wait();
    return testing::internal::GetCapturedStdout();
  };
  EXPECT_EQ(print(2, 1.5F), "1.50\n1.50\n");
  testing::internal::CaptureStderr();
  const size_t kept = print(100000, 0).size();
  EXPECT_NE(testing::internal::GetCapturedStderr().find("the rest is lost"), std::string::npos);
  EXPECT_GT(kept, 40000 * std::strlen("0.00\n"));
  EXPECT_EQ(print(1, -2), "-2.00\n");
}

} // namespace
