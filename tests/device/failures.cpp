// A throw that a kernel reaches is an error on the host, and the queue stays usable.
#include "failures.hpp"
#include "device_test.hpp"

#include <gmock/gmock.h>

#include <array>
#include <stdexcept>

DEVICE_SUITE(failures);

using testing::HasSubstr;

int take_from_other_file(int *allocated) {
  if (!allocated) throw std::invalid_argument("null");
  const int value = *allocated;
  delete allocated;
  return value;
}

namespace {

std::string at_line(int line) { return "has failed at failures.cpp:" + std::to_string(line) + " on "; }

constexpr int line_of_look_up = __LINE__ + 1;
int look_up(size_t index) { return std::array{1, 2, 3}.at(index); }

class looks_up;

sycl::event launch_look_ups(sycl::queue &queue, shared_vector<int> &indices) {
  return queue.parallel_for<looks_up>(indices.size(),
                                      [all = indices.data()](sycl::id<1> i) { all[i] = look_up(all[i]); });
}

} // namespace

TEST_P(failures, a_throw_of_the_library_names_the_kernel_and_the_programs_line) {
  for (const int wrong : {5, 9}) {
    auto indices = shared<int>(1000, 1);
    indices[77] = wrong;
    launch_look_ups(queue, indices);
    EXPECT_THAT(failure_of(queue),
                AllOf(HasSubstr("looks_up' (failures.cpp:"), HasSubstr(at_line(line_of_look_up)),
                      HasSubstr("std::out_of_range"), HasSubstr("which is " + std::to_string(wrong))));
    EXPECT_TRUE(each_is(indices, indices.size(), [&](size_t i) { return i == 77 ? wrong : 2; }));
    EXPECT_EQ(failure_of(queue), "no failure");
  }
}

TEST_P(failures, many_are_reported_once_and_to_their_own_queue) {
  sycl::queue other{device};
  auto wrong = shared<int>(1 << 16, 3), right = shared<int>(1 << 16, 0);
  sycl::event failing = launch_look_ups(queue, wrong);
  launch_look_ups(other, right);
  EXPECT_EQ(failure_of(other), "no failure");
  EXPECT_THROW(failing.wait(), sycl::exception);
  EXPECT_EQ(failure_of(queue), "no failure");
}

TEST_P(failures, a_graph_reports_each_run_that_fails) {
  auto indices = shared<int>(64, 3);
  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.begin_recording(queue);
  launch_look_ups(queue, indices);
  graph.end_recording();
  auto executable = graph.finalize();
  for (const int index : {3, 0, 4}) {
    std::fill(indices.begin(), indices.end(), index);
    queue.ext_oneapi_graph(executable);
    EXPECT_THAT(failure_of(queue), HasSubstr(index < 3 ? "no failure" : at_line(line_of_look_up)));
  }
}

TEST_P(failures, a_handler_is_never_entered) {
  auto value = shared<int>(1);
  const auto run = [&](int given) {
    value[0] = given;
    queue.single_task([at = value.data()] {
      try {
        if (*at < 0) throw std::domain_error("below 0%zu");
        *at += 1;
      } catch (const std::exception &) {
        *at = 100;
      }
    });
    return failure_of(queue);
  };
  EXPECT_THAT(run(-1),
              AllOf(HasSubstr(at_line(__LINE__ - 9)),
                    HasSubstr("it throws std::domain_error (\"below 0%zu\"), and kernels cannot catch")));
  EXPECT_EQ(value[0], -1);
  EXPECT_EQ(run(1), "no failure");
  EXPECT_EQ(value[0], 2);
}

TEST_P(failures, a_reduction_that_fails_leaves_the_next_one_right) {
  sycl::queue ordered{device, sycl::property::queue::in_order()};
  auto indices = shared<int>(512), sum = shared<int>(1);
  for (const int failing : {64, 65, -1}) {
    for (int i = 0; i < 512; ++i) indices[i] = i == failing ? 3 : 1;
    sum[0] = 0;
    ordered.parallel_for(sycl::nd_range<1>(512, 64), sycl::reduction(sum.data(), std::plus<>()),
                         [all = indices.data()](sycl::nd_item<1> item, auto &total) {
                           total += look_up(all[item.get_global_id(0)]);
                         });
    EXPECT_THAT(failure_of(ordered), HasSubstr(failing < 0 ? "no failure" : at_line(line_of_look_up)));
  }
  EXPECT_EQ(sum[0], 1024);
}

TEST_P(failures, a_group_does_not_go_on_without_its_leader) {
  auto out = shared<int>(64, 3);
  queue.parallel_for(sycl::nd_range<1>(64, 64), [out = out.data()](sycl::nd_item<1> item) {
    if (item.get_group().leader()) out[0] = look_up(out[0]);
    sycl::group_barrier(item.get_group());
    out[item.get_local_id(0)] = 7;
  });
  EXPECT_THAT(failure_of(queue), HasSubstr(at_line(line_of_look_up)));
  // Where lanes run in lock step, one that fails may say so only once the others have ended.
  if (!device.is_gpu() || device.get_backend() == sycl::backend::ext_oneapi_cuda) EXPECT_EQ(out[63], 3);
}

TEST_P(failures, nobody_waits_for_ever_for_a_work_item_that_has_failed) {
  auto flag = shared<int>(2, 3);
  queue.parallel_for(sycl::nd_range<1>(2, 1), [flag = flag.data()](sycl::nd_item<1> item) {
    const sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> ready(flag[1]);
    if (item.get_global_id(0) == 0) ready = look_up(flag[0]) * 0;
    while (ready != 0) {
    }
  });
  EXPECT_THAT(failure_of(queue), HasSubstr(at_line(line_of_look_up)));
}
