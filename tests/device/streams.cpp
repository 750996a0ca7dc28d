// sycl::stream, and large amounts of output.
#include "device_test.hpp"

DEVICE_SUITE(streams);

namespace {

template <class Launch> std::string output_of(sycl::queue &queue, size_t bytes, Launch launch) {
  testing::internal::CaptureStdout();
  queue.submit([&](sycl::handler &group) { launch(group, sycl::stream(bytes, 80, group)); }).wait();
  return testing::internal::GetCapturedStdout();
}

// Whether the text is the lines "item N" for each N below `count`, in any order.
testing::AssertionResult has_each_item(const std::string &text, size_t count) {
  std::vector<int> seen(count);
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.rfind("item ", 0) != 0) return testing::AssertionFailure() << "a line is '" << line << "'";
    ++seen.at(std::stoul(line.substr(5)));
  }
  return each_is(seen, count, [](size_t) { return 1; });
}

// OpenCL and Level Zero do not promise that a GPU's running kernel sees what the host writes.
bool has_fixed_buffers(const sycl::device &device) {
  return takes_spirv(device) && !device.is_cpu() && !device.has(sycl::aspect::usm_atomic_host_allocations);
}

} // namespace

TEST_P(streams, values_and_manipulators) {
  const std::string text = output_of(queue, 1024, [](sycl::handler &group, const sycl::stream &out) {
    group.single_task([=] {
      out << "more than eight letters " << 'c' << -12 << ' ' << true << ' ' << sycl::half(0.5F) << sycl::endl;
      out << sycl::hex << sycl::showbase << short{-1} << sycl::dec << sycl::setw(5) << 7U << '|'
          << sycl::flush;
      out << sycl::fixed << sycl::setprecision(2) << sycl::double2(1, 2.345678) << ' ' << sycl::id(3, 4);
    });
  });
  EXPECT_EQ(text, "more than eight letters c-12 true 0.5\n0xffff    7|1.00, 2.35 {3, 4}");
}

TEST_P(streams, both_scopes_of_a_hierarchical_kernel_print_many_values) {
  const std::string text = output_of(queue, 1024, [](sycl::handler &group, const sycl::stream &out) {
    group.parallel_for_work_group(sycl::range(1, 1), sycl::range(1, 1), [=](sycl::group<2> items) {
      out << items << sycl::endl;
      items.parallel_for_work_item([&](sycl::h_item<2> item) { out << item; });
    });
  });
  const std::string item = "item(range: {1, 1}, id: {0, 0})";
  EXPECT_EQ(text, "group(id: {0, 0}, local_range: {1, 1}, group_range: {1, 1})\nh_item(global: " + item +
                      ", logical_local: " + item + ", physical_local: " + item + ")");
}

TEST_P(streams, work_items_keep_their_lines_and_formats) {
  std::istringstream text(output_of(queue, 20000, [](sycl::handler &group, const sycl::stream &out) {
    group.parallel_for(1000, [=](size_t i) { out << "item " << i << sycl::hex << ' ' << i << sycl::endl; });
  }));
  std::vector<std::string> lines;
  std::vector<std::string> expected(1000);
  for (std::string line; std::getline(text, line);) lines.push_back(line);
  for (int i = 0; i < 1000; ++i)
    expected[i] = (std::ostringstream() << "item " << i << std::hex << ' ' << i).str();
  std::sort(lines.begin(), lines.end());
  std::sort(expected.begin(), expected.end());
  EXPECT_EQ(lines, expected);
}

TEST_P(streams, output_beyond_the_total_size_is_kept) {
  if (has_fixed_buffers(device)) GTEST_SKIP();
  constexpr size_t count = 16384;
  EXPECT_TRUE(has_each_item(output_of(queue, 10,
                                      [](sycl::handler &group, const sycl::stream &out) {
                                        group.parallel_for(
                                            count, [=](size_t i) { out << "item " << i << sycl::endl; });
                                      }),
                            count));
  EXPECT_TRUE(has_each_item(output_of(queue, 10,
                                      [](sycl::handler &group, const sycl::stream &out) {
                                        group.parallel_for(sycl::nd_range<1>(count, 64),
                                                           [=](sycl::nd_item<1> item) {
                                                             out << "item ";
                                                             sycl::group_barrier(item.get_group());
                                                             out << item.get_global_id(0) << sycl::endl;
                                                           });
                                      }),
                            count));
}

TEST_P(streams, megabytes_from_printf_are_kept) {
  if (has_fixed_buffers(device)) GTEST_SKIP();
  constexpr size_t count = 100000;
  testing::internal::CaptureStdout();
  queue
      .parallel_for(
          count, [](size_t i) { printf("item %d%s\n", static_cast<int>(i), i % 3 ? "" : " and some more"); })
      .wait();
  EXPECT_TRUE(has_each_item(testing::internal::GetCapturedStdout(), count));
}
