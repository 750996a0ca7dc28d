// Function pointers and virtual calls.
#include "calls_shapes.hpp"
#include "device_test.hpp"

#include <functional>

DEVICE_SUITE(calls);

// It is in recursion.cpp, with its class.
void make_ring_in_kernel(sycl::queue &queue, void *place, int radius);

namespace {

int twice(int value) { return 2 * value; }
int negated(int value) { return -value; }
int own_id(int value) {
  return value + static_cast<int>(sycl::ext::oneapi::this_work_item::get_nd_item<1>().get_global_id(0));
}
int apply(int (*function)(int), int value) { return function(value); }

struct triangle : shape {
  int area() const override { return 7; }
  int corners() const override { return 3; }
};

struct sum_of_shapes : shape {
  sum_of_shapes(const shape *first, const shape *second) : parts{first, second} {}
  int area() const override { return parts[0]->area() + parts[1]->area(); }
  const shape *parts[2];
};

struct alignas(8) storage {
  std::byte bytes[64];
};

struct top {
  virtual int level() const { return 1; }
  virtual top *self() { return this; }
  int a = 10;
};
struct left : virtual top {
  left() : seen(left::level() + through(*this)) {}
  static int through(const top &object) { return object.level() + object.a; }
  int level() const override { return 2 + a; }
  int seen;
};
struct right : virtual top {
  virtual std::array<int, 9> list(std::array<int, 9> values) const noexcept {
    values[3] += a + b;
    return values;
  }
  int plain() const { return b; }
  virtual int tuned() const { return b + 1; }
  int b = 20;
};
struct bottom final : left, right {
  int level() const override { return 3 + b + c; }
  bottom *self() override { return this; }
  int tuned() const noexcept override { return c; }
  int c = 30;
};

int survey(right &object, int (right::*member)() const) {
  top &base = object;
  return base.level() + 3 * base.self()->a + 5 * object.list({1, 2, 3, 4})[3] + 7 * (object.*member)();
}

} // namespace

TEST_P(calls, functions_by_name_by_choice_and_from_tables) {
  const auto compute = [](int i) {
    static constexpr int (*table[])(int) = {twice, negated, [](int value) { return value * value; }};
    struct step {
      int (*function)(int);
      int extra;
    };
    static constexpr step steps[] = {{negated, 5}, {twice, 6}};
    const step chosen = steps[i / 3 % 2];
    return apply(twice, i) + 3 * apply(i % 2 ? twice : negated, i) + 5 * table[i % 3](i) +
           7 * chosen.function(chosen.extra) + (table[i % 3] == chosen.function);
  };
  auto out = shared<int>(100);
  queue.parallel_for(100, [=, out = out.data()](size_t i) { out[i] = compute(static_cast<int>(i)); }).wait();
  EXPECT_TRUE(each_is(out, 100, [&](size_t i) { return compute(static_cast<int>(i)); }));
}

TEST_P(calls, a_function_pointer_means_the_same_on_the_host_and_in_every_kernel) {
  auto functions = shared<int (*)(int)>(5);
  functions = {twice, hidden_function(), std::abs, nullptr, nullptr};
  queue
      .single_task([functions = functions.data()] {
        functions[3] = functions[0] == twice ? negated : nullptr;
        functions[4] = own_id;
      })
      .wait();
  EXPECT_EQ(functions[3], &negated);
  auto out = shared<int>(64);
  queue
      .parallel_for(
          sycl::nd_range<1>(64, 32),
          [out = out.data(), functions = functions.data(), captured = &twice](sycl::nd_item<1> item) {
            const size_t i = item.get_global_id(0);
            out[i] = functions[i % 5](captured(-3));
          })
      .wait();
  EXPECT_TRUE(
      each_is(out, 64, [](size_t i) { return std::array{-12, 988, 6, 6, static_cast<int>(i) - 6}[i % 5]; }));
}

TEST_P(calls, objects_answer_wherever_they_were_made) {
  auto room = shared<storage>(6);
  const auto at = [room = room.data()](size_t i) {
    return std::launder(reinterpret_cast<shape *>(room + i));
  };
  new (&room[0]) square(5);
  make_triangle_on_host(&room[1], 6, 4);
  make_ring_in_kernel(queue, &room[2], 10);
  queue
      .single_task([at, room = room.data()] {
        new (room + 3) square(2);
        new (room + 4) triangle;
        new (room + 5) sum_of_shapes(at(1), at(2));
      })
      .wait();
  auto out = shared<int>(60);
  queue
      .parallel_for(
          60, [at, out = out.data()](size_t i) { out[i] = 10 * at(i % 6)->area() + at(i % 6)->corners(); })
      .wait();
  EXPECT_TRUE(each_is(out, 60, [](size_t i) { return std::array{254, 123, 3004, 44, 73, 3124}[i % 6]; }));
  EXPECT_TRUE(each_is(out, 6, [&](size_t i) { return 10 * at(i)->area() + at(i)->corners(); }));
}

TEST_P(calls, virtual_bases_and_pointers_to_members) {
  auto made = shared<bottom>(1);
  auto members = shared<int (right::*)() const>(2);
  members = {&right::plain, &right::tuned};
  const auto compute = [made = made.data(), members = members.data()](size_t i) {
    bottom own;
    right other;
    return own.seen + survey(own, &right::tuned) +
           3 * survey(i % 3 == 0 ? *made : (i % 3 == 1 ? own : other), members[i / 3 % 2]);
  };
  auto out = shared<int>(12);
  queue.parallel_for(12, [=, out = out.data()](size_t i) { out[i] = compute(i); }).wait();
  EXPECT_TRUE(each_is(out, 12, compute));
}

TEST_P(calls, dynamic_cast_goes_down_and_across) {
  struct label {
    int number = 9;
  };
  struct labelled : square, label, right {
    labelled() : square(1) {}
  };
  struct secret : private label, square {
    secret() : square(2) {}
  };
  auto room = shared<storage>(4);
  const auto at = [room = room.data()](size_t i) {
    return std::launder(reinterpret_cast<shape *>(room + i));
  };
  new (&room[0]) labelled;
  new (&room[1]) secret;
  new (&room[2]) square(3);
  make_triangle_on_host(&room[3], 1, 2);
  auto diamond = shared<bottom>(1);
  const auto compute = [at, diamond = diamond.data()](size_t i) {
    left alone;
    top *base = i % 2 ? static_cast<top *>(diamond) : &alone;
    const auto *plain = dynamic_cast<square *>(at(i));
    const auto *across = dynamic_cast<label *>(at(i));
    const auto *through_virtual = dynamic_cast<right *>(base);
    return (plain ? plain->side : 0) + (across ? 10 * across->number : 0) +
           (dynamic_cast<triangle *>(at(i)) ? 100 : 0) + (through_virtual ? 1000 * through_virtual->b : 0);
  };
  auto out = shared<int>(4);
  queue.parallel_for(4, [=, out = out.data()](size_t i) { out[i] = compute(i); }).wait();
  EXPECT_TRUE(each_is(out, 4, [](size_t i) { return std::array{91, 20'002, 3, 20'000}[i]; }));
}

TEST_P(calls, owners_and_std_function) {
  const auto compute = [](int i) {
    const std::unique_ptr<shape> owned(i % 2 ? static_cast<shape *>(new square(i)) : new triangle);
    std::function<int(int)> function = twice;
    if (i % 3 == 0) function = [&](int value) { return value + owned->corners(); };
    return function(owned->area());
  };
  auto out = shared<int>(40);
  queue.parallel_for(40, [=, out = out.data()](size_t i) { out[i] = compute(static_cast<int>(i)); }).wait();
  EXPECT_TRUE(each_is(out, 40, [&](size_t i) { return compute(static_cast<int>(i)); }));
}

TEST_P(calls, a_target_without_device_code_is_an_error_only_if_it_is_called) {
  auto object = shared<square>(1, square(3));
  auto out = shared<int>(1);
  const auto run = [&](const shape *figure, bool describes, int (*function)(int)) {
    queue
        .single_task<class unsure>([=, out = out.data()] {
          if (describes) figure->describe();
          *out = function(figure->area());
        })
        .wait();
  };
  EXPECT_TRUE(throws(sycl::errc::runtime, {"'unsure'", "shape::describe() const", "std::cout"},
                     [&] { run(object.data(), true, twice); }));
  EXPECT_TRUE(throws(sycl::errc::runtime, {"'unsure'", "leads to no function"},
                     [&] { run(object.data(), false, nullptr); }));
  auto unmade = shared<storage>(1);
  EXPECT_TRUE(throws(sycl::errc::runtime, {"'unsure'", "has been constructed"},
                     [&] { run(reinterpret_cast<shape *>(unmade.data()), false, twice); }));
  run(object.data(), false, twice);
  EXPECT_EQ(out[0], 18);
}
