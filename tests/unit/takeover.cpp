// Better code takes over between the work-groups of a launch on the CPU.
#include "backends/cpu/cpu_stream.hpp"

#include <gmock/gmock.h>

namespace {

using namespace falx;

constexpr uint64_t group_count = 1000;
std::vector<int> marks;

template <int Mark> void mark_groups(const void *, uint64_t first, uint64_t end, void *, void *) {
  for (; first < end; ++first) marks[first] += Mark;
}

// It is ready once the first work-group has run.
struct late_code final : better_code {
  const program *after(uint64_t) override { return marks[0] ? &code : nullptr; }

  cpu::cpu_program code;
};

std::vector<int> run_with(late_code &better) {
  static cpu::thread_pool &pool = *new cpu::thread_pool(1, {});
  cpu::cpu_program first;
  first.function = mark_groups<1>;
  better.code.function = mark_groups<10>;
  marks.assign(group_count, 0);
  launch_request request{
      .code = &first, .arguments = {layout_for({}, {}), {}, marks.data()}, .better = &better};
  std::ranges::copy(std::array<uint64_t, 3>{group_count, 1, 1}, request.arguments.launch().group_count);
  const std::unique_ptr<stream> line = cpu::make_stream(pool);
  line->launch(std::move(request));
  line->synchronize();
  return marks;
}

TEST(takeover, each_work_group_runs_once) {
  late_code better;
  std::vector<int> expected(group_count, 10);
  expected[0] = 1;
  EXPECT_EQ(run_with(better), expected);
}

TEST(takeover, code_with_far_more_private_memory_waits_for_the_next_launch) {
  late_code better;
  better.code.group_private_bytes = uint64_t{1} << 40;
  EXPECT_THAT(run_with(better), testing::Each(1));
}

} // namespace
