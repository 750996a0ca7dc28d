// Ordering, events, host tasks and asynchronous errors.
#include "device_test.hpp"

#include <future>
#include <random>
#include <thread>

DEVICE_SUITE(queues);

namespace {

sycl::event hold_until(sycl::queue &queue, const std::shared_future<void> &gate) {
  return queue.submit([&](sycl::handler &group) { group.host_task([=] { gate.wait(); }); });
}

auto status_of(const sycl::event &event) {
  return event.get_info<sycl::info::event::command_execution_status>();
}

} // namespace

TEST_P(queues, a_long_chain_waits_behind_a_host_task) {
  constexpr unsigned length = 20000;
  sycl::queue ordered(device, sycl::property::queue::in_order{});
  auto value = shared<unsigned>(1);
  std::promise<void> gate;
  hold_until(ordered, gate.get_future());
  sycl::event last;
  unsigned expected = 0;
  for (unsigned step = 0; step < length; ++step) {
    last = ordered.single_task([=, value = value.data()] { *value = *value * 3 + step; });
    expected = expected * 3 + step;
  }
  EXPECT_EQ(status_of(last), sycl::info::event_command_status::submitted);
  gate.set_value();
  ordered.wait();
  EXPECT_EQ(status_of(last), sycl::info::event_command_status::complete);
  EXPECT_EQ(value[0], expected);
}

TEST_P(queues, independent_commands_overtake_a_blocked_one) {
  auto value = shared<int>(1);
  std::promise<void> gate;
  const sycl::event blocked = hold_until(queue, gate.get_future());
  const sycl::event after = queue.single_task(blocked, [value = value.data()] { *value *= 10; });
  queue.single_task([value = value.data()] { *value = 4; }).wait();
  EXPECT_EQ(after.get_wait_list(), std::vector{blocked});
  gate.set_value();
  after.wait();
  EXPECT_EQ(value[0], 40);
}

TEST_P(queues, work_finishes_while_nobody_waits) {
  auto values = shared<int>(1000);
  const sycl::event done = queue.parallel_for(1000, [values = values.data()](size_t i) { values[i] = 1; });
  while (status_of(done) != sycl::info::event_command_status::complete) std::this_thread::yield();
  EXPECT_TRUE(each_is(values, 1000, [](size_t) { return 1; }));
}

TEST_P(queues, a_random_graph_gives_the_result_of_running_in_order) {
  constexpr size_t cells = 12;
  constexpr size_t width = 64;
  std::vector<sycl::queue> targets = {queue, sycl::queue(device, sycl::property::queue::in_order{})};
  for (const sycl::device &other : sycl::device::get_devices()) targets.emplace_back(other);
  std::vector<unsigned> expected(cells * width, 1);
  std::vector<unsigned> actual = expected;
  {
    sycl::buffer data(actual);
    std::mt19937 random(GetParam());
    for (unsigned step = 0; step < 3000; ++step) {
      const size_t span = (1 + random() % 3) * width;
      const size_t from = random() % (cells - 2) * width;
      const size_t to = random() % (cells - 2) * width;
      if (from < to + span && to < from + span) continue;
      const auto update = [=](const auto &source, const auto &target, size_t i) {
        target[i] = target[i] * 5 + source[i] + step;
      };
      for (size_t i = 0; i < span; ++i) update(&expected[from], &expected[to], i);
      const bool on_host = random() % 8 == 0;
      targets[random() % targets.size()].submit([&](sycl::handler &group) {
        const sycl::accessor source(data, group, sycl::range{span}, sycl::id{from}, sycl::read_only);
        const sycl::accessor target(data, group, sycl::range{span}, sycl::id{to});
        if (on_host)
          group.host_task([=] {
            for (size_t i = 0; i < span; ++i) update(source, target, i);
          });
        else
          group.parallel_for(span, [=](size_t i) { update(source, target, i); });
      });
      if (step % 500 == 0) EXPECT_EQ(data.get_host_access(sycl::range{1}, sycl::id{to})[0], expected[to]);
    }
  }
  EXPECT_EQ(actual, expected);
}

TEST_P(queues, threads_share_queues_and_buffers) {
  constexpr int threads = 8;
  constexpr int rounds = 300;
  sycl::queue ordered(device, sycl::property::queue::in_order{});
  int counts[2] = {};
  {
    sycl::buffer<int> first(&counts[0], 1);
    sycl::buffer<int> second(&counts[1], 1);
    const auto work = [&](int thread) {
      for (int round = 0; round < rounds; ++round) {
        const sycl::event done = (round % 2 ? queue : ordered).submit([&](sycl::handler &group) {
          const sycl::accessor a(thread % 2 ? first : second, group);
          const sycl::accessor b(thread % 2 ? second : first, group);
          group.single_task([=] { ++a[0], ++b[0]; });
        });
        if (round % 50 == thread) done.wait();
      }
    };
    std::array<std::future<void>, threads> running;
    for (int thread = 0; thread < threads; ++thread)
      running[thread] = std::async(std::launch::async, work, thread);
  }
  EXPECT_EQ(counts[0], threads * rounds);
  EXPECT_EQ(counts[1], threads * rounds);
}

TEST_P(queues, profiling_times_are_in_order) {
  using namespace sycl::info::event_profiling;
  sycl::queue timed(device, {sycl::property::queue::enable_profiling{}, sycl::property::queue::in_order{}});
  auto values = shared<float>(1 << 20, 2);
  const sycl::event kernel = timed.parallel_for(
      values.size(), [values = values.data()](size_t i) { values[i] = sycl::sin(values[i]); });
  const sycl::event task = timed.submit([](sycl::handler &group) { group.host_task([] {}); });
  for (const sycl::event &each : {kernel, task}) {
    EXPECT_LE(each.get_profiling_info<command_submit>(), each.get_profiling_info<command_start>());
    EXPECT_LE(each.get_profiling_info<command_start>(), each.get_profiling_info<command_end>());
  }
  EXPECT_LT(kernel.get_profiling_info<command_start>(), kernel.get_profiling_info<command_end>());
  EXPECT_TRUE(throws(sycl::errc::invalid, {"enable_profiling"},
                     [&] { queue.memset(nullptr, 0, 0).get_profiling_info<command_end>(); }));
}

TEST_P(queues, errors_reach_the_queues_handler_or_else_the_contexts) {
  std::string log;
  const auto handler_named = [&](const char *name) {
    return [&log, name](const sycl::exception_list &errors) {
      for (const std::exception_ptr &error : errors) {
        try {
          std::rethrow_exception(error);
        } catch (const std::logic_error &problem) {
          log += std::string(name) + ':' + problem.what() + ' ';
        }
      }
    };
  };
  const auto fail_in = [](sycl::queue &target, const char *text) {
    return target.submit(
        [=](sycl::handler &group) { group.host_task([=] { throw std::logic_error(text); }); });
  };
  const sycl::context context(device, handler_named("context"));
  {
    sycl::queue own(context, device, handler_named("queue"));
    sycl::queue plain(context, device);
    fail_in(own, "a").wait();
    EXPECT_EQ(log, "");
    own.wait_and_throw();
    own.throw_asynchronous();
    fail_in(plain, "b").wait_and_throw();
    fail_in(own, "c").wait();
  }
  EXPECT_EQ(log, "queue:a context:b queue:c ");
}

TEST_P(queues, a_command_group_has_one_action) {
  EXPECT_TRUE(throws(sycl::errc::invalid, {"second"}, [&] {
    queue.submit([](sycl::handler &group) {
      group.single_task([] {});
      group.host_task([] {});
    });
  }));
}

TEST_P(queues, handles_compare_by_what_they_refer_to) {
  const sycl::queue other(device);
  EXPECT_NE(queue, other);
  EXPECT_EQ(queue.get_context(), other.get_context());
  EXPECT_EQ(queue.get_context().get_devices(), device.get_platform().get_devices());
  EXPECT_EQ(std::hash<sycl::device>()(queue.get_device()), std::hash<sycl::device>()(device));
  EXPECT_EQ(sycl::device([&](const sycl::device &each) { return each == device ? 0 : -1; }), device);
  EXPECT_TRUE(throws(sycl::errc::runtime, {device.get_info<sycl::info::device::name>()},
                     [] { sycl::device{sycl::aspect_selector<sycl::aspect::custom>()}; }));
}

TEST_P(queues, a_secondary_queue_takes_what_the_first_cannot) {
  const sycl::queue other(device);
  auto out = shared<int>(1);
  int attempts = 0;
  queue
      .submit(
          [&](sycl::handler &group) {
            const sycl::local_accessor<char> tile(++attempts == 1 ? size_t{1} << 30 : 1, group);
            group.parallel_for(sycl::nd_range<1>(1, 1), [=, out = out.data()](sycl::nd_item<1>) {
              *out = static_cast<int>(tile.size());
            });
          },
          other)
      .wait();
  EXPECT_EQ(attempts, 2);
  EXPECT_EQ(out[0], 1);
}

TEST_P(queues, an_interop_handle_has_native_objects_only_for_its_back_end) {
  constexpr auto cuda = sycl::backend::cuda;
  sycl::buffer<int> values(1);
  bool ran = false;
  queue
      .submit([&](sycl::handler &group) {
        const sycl::accessor data(values, group);
        group.host_task([&, data, owned = std::make_unique<int>()](sycl::interop_handle handle) {
          ran = true;
          EXPECT_EQ(handle.get_backend(), queue.get_backend());
          if (handle.get_backend() != cuda) {
            EXPECT_TRUE(
                throws(sycl::errc::backend_mismatch, {"'cuda'"}, [&] { handle.get_native_mem<cuda>(data); }));
            return;
          }
          EXPECT_NE(handle.get_native_mem<cuda>(data), nullptr);
          EXPECT_EQ(handle.get_native_queue<cuda>(), sycl::get_native<cuda>(queue));
        });
      })
      .wait();
  EXPECT_TRUE(ran);
}

TEST_P(queues, native_objects_go_out_and_come_back) {
  constexpr auto cuda = sycl::backend::cuda;
  if (queue.get_backend() != cuda) {
    EXPECT_TRUE(throws(sycl::errc::backend_mismatch, {"'cuda'"}, [&] { sycl::get_native<cuda>(queue); }));
    return;
  }
  auto out = shared<int>(1, 1);
  sycl::queue adopted = sycl::make_queue<cuda>(sycl::get_native<cuda>(queue), queue.get_context());
  const sycl::event first = adopted.single_task([out = out.data()] { *out += 2; });
  const sycl::event same = sycl::make_event<cuda>(sycl::get_native<cuda>(first), queue.get_context());
  sycl::queue(device).single_task(same, [out = out.data()] { *out *= 5; }).wait();
  EXPECT_EQ(out[0], 15);
  EXPECT_EQ(sycl::get_native<cuda>(same), sycl::get_native<cuda>(first));
  EXPECT_EQ(sycl::get_native<cuda>(sycl::make_device<cuda>(sycl::get_native<cuda>(device))),
            sycl::get_native<cuda>(device));
}

TEST_P(queues, what_converts_to_an_event_is_a_dependency) {
  struct future {
    operator sycl::event() const { return own; }
    sycl::event own;
  };
  auto value = shared<int>(1);
  int *at = value.data();
  const future first{queue.submit([&](sycl::handler &group) {
    group.host_task([=] {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      *at = 1;
    });
  })};
  const future second{queue.single_task(first, [=] { *at *= 3; })};
  queue
      .submit([&](sycl::handler &group) {
        group.depends_on(second);
        group.single_task([=] { *at += 4; });
      })
      .wait();
  EXPECT_EQ(value[0], 7);
}
