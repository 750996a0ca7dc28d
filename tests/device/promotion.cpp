// A kernel that gets a struct in host memory as an argument sees what it would have read from the struct.
#include "device_test.hpp"
#include "forms.hpp"

#include <random>

DEVICE_SUITE(promotion);

namespace {

constexpr int count = 64;

struct settings {
  uint32_t table[5];
  uint32_t *out;
  uint8_t length;
  uint32_t factor;
};

// It reads the struct again after each store, which may have changed it.
void update(const settings &given, size_t index) {
  for (int entry = 0; entry < given.length; ++entry) {
    given.out[index] = given.out[index] * 3 + given.table[entry];
    given.out[index] ^= given.factor;
  }
}

sycl::event launch(sycl::queue &queue, const settings *given, size_t items, const sycl::event &after = {}) {
  return queue.parallel_for(items, after, [=](size_t index) { update(*given, index); });
}

// Its middle is far from any host allocation.
class wide_memory {
public:
  explicit wide_memory(sycl::queue &queue)
      : queue_(queue), start_(sycl::malloc_device<uint32_t>(2 * half, queue)) {
    queue.fill(middle(), 0U, count).wait();
  }
  wide_memory(const wide_memory &) = delete;
  wide_memory &operator=(const wide_memory &) = delete;
  ~wide_memory() { sycl::free(start_, queue_); }

  uint32_t *middle() const { return start_ + half; }
  std::vector<uint32_t> read() const {
    std::vector<uint32_t> values(count);
    queue_.copy(middle(), values.data(), count).wait();
    return values;
  }

private:
  static constexpr size_t half = 1 << 18;
  sycl::queue &queue_;
  uint32_t *start_;
};

} // namespace

TEST_P(promotion, random_commands_give_what_they_would_in_turn) {
  sycl::queue ordered(queue.get_context(), queue.get_device(), sycl::property::queue::in_order());
  const wide_memory memory(ordered);
  auto *given = sycl::malloc_host<settings>(1, queue);
  *given = {{1, 2, 3, 4, 5}, memory.middle(), 0, 7};
  settle(ordered, [&] { launch(ordered, given, count); });

  std::vector<uint32_t> expected(count);
  settings model = *given;
  model.out = expected.data();
  std::mt19937 random(19); // NOLINT(bugprone-random-generator-seed): every run is the same
  sycl::event last;
  for (int step = 0; step < 2000; ++step) {
    const uint32_t value = random();
    switch (random() % 16) {
    case 0:
      ordered.wait();
      given->length = model.length = value % 6;
      given->table[value % 5] = model.table[value % 5] = value;
      break;
    case 1: last = ordered.single_task([=] { given->factor = value; }), model.factor = value; break;
    case 2: last = ordered.fill(given->table, value, 5), std::fill_n(model.table, 5, value); break;
    case 3:
      last = ordered.submit([&](sycl::handler &group) { group.host_task([=] { given->factor = value; }); });
      model.factor = value;
      break;
    case 4:
      last = ordered.ext_oneapi_submit_barrier({queue.single_task(last, [=] { given->table[0] = value; })});
      model.table[0] = value;
      break;
    default:
      last = launch(ordered, given, count);
      for (size_t index = 0; index < count; ++index) update(model, index);
    }
  }
  EXPECT_EQ(memory.read(), expected);
  sycl::free(given, queue);
}

TEST_P(promotion, a_kernel_may_write_its_struct_or_the_next_kernels) {
  sycl::queue ordered(queue.get_context(), queue.get_device(), sycl::property::queue::in_order());
  const wide_memory memory(ordered);
  auto *first = sycl::malloc_host<settings>(1, queue);
  auto *second = sycl::malloc_host<settings>(1, queue);
  *first = {{1, 2, 3, 4, 5}, memory.middle(), 0, 7};
  settle(ordered, [&] { launch(ordered, first, 1); });

  for (int round = 0; round < 50; ++round) {
    *first = {{1, 2, 3, 4, 5}, &first->factor, 2, 7};
    launch(ordered, first, 1).wait();
    ASSERT_EQ(first->factor, 0U); // as it is combined with itself

    ordered.fill(memory.middle(), 0U, count).wait();
    *first = {{10}, second->table, 1, 0};
    *second = {{100}, memory.middle(), 1, 0};
    launch(ordered, first, 1);
    launch(ordered, second, 1);
    ASSERT_EQ(memory.read()[0], 310U);
  }
  sycl::free(first, queue);
  sycl::free(second, queue);
}

TEST_P(promotion, the_host_may_fill_a_struct_while_it_holds_the_kernel_up) {
  sycl::queue ordered(queue.get_context(), queue.get_device(), sycl::property::queue::in_order());
  const wide_memory memory(ordered);
  auto *given = sycl::malloc_host<settings>(1, queue);
  *given = {{}, memory.middle(), 0, 0};
  settle(ordered, [&] { launch(ordered, given, count); });

  sycl::buffer<int> gate(1);
  {
    const sycl::host_accessor held(gate);
    ordered.submit([&](sycl::handler &group) {
      const sycl::accessor passed(gate, group);
      group.single_task([=] { passed[0] = 1; });
    });
    launch(ordered, given, count);
    given->length = 1;
    given->table[0] = 42;
  }
  EXPECT_EQ(memory.read(), std::vector<uint32_t>(count, 42));
  sycl::free(given, queue);
}
