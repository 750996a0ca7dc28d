// Calls work across files, with the parse for devices, in fused kernels and graphs, and where they multiply.
// RUN: falx++ -c -DOTHER_FILE %s -o %t.o
// RUN: falx++ %s %t.o -o %t && env FALX_SPECIALIZE=wait FALX_SPECULATE=0 %t | FileCheck %s
#include <sycl/sycl.hpp>

SYCL_EXTERNAL int ping(int n);
SYCL_EXTERNAL int pong(int n);

struct external {
  SYCL_EXTERNAL virtual int scaled(int value) const;
  SYCL_EXTERNAL virtual ~external();
};

#ifdef OTHER_FILE
int ping(int n) { return n == 0 ? 1 : 3 * pong(n - 1) + 2; }
int external::scaled(int value) const { return 11 * value; }
external::~external() = default;
#else
int pong(int n) { return n == 0 ? 0 : 2 * ping(n - 1) + 1; }

namespace experimental = sycl::ext::oneapi::experimental;
experimental::device_global<int> step;

struct operation {
  virtual int apply(int value) const { return value; }
};
struct addition : operation {
  constexpr explicit addition(int term) : term(term) {}
  int apply(int value) const override {
#ifdef __SYCL_DEVICE_ONLY__
    return value + term;
#else
    return -value;
#endif
  }
  int term;
};
struct global_step : operation {
  int apply(int value) const override { return value + step.get(); }
};

// Each layer calls the next twice, with three targets each time.
template <int Depth> struct layer {
  virtual unsigned mix(unsigned value, void *const *all) const = 0;
};
template <int Depth, unsigned Kind> struct layer_of_kind : layer<Depth> {
  unsigned mix(unsigned value, void *const *all) const override {
    if constexpr (Depth == 0) {
      return value * 2654435761U >> Kind;
    } else {
      const auto next = [&](unsigned which) {
        return static_cast<layer<Depth - 1> *>(all[3 * (Depth - 1) + which % 3]);
      };
      const unsigned first = next(value)->mix(value * 3 + Kind, all);
      return value ^ next(first)->mix(first + Kind, all);
    }
  }
};
template <int Depth> void make_layers(void **all, void **room) {
  all[3 * Depth] = new (room + 3 * Depth) layer_of_kind<Depth, 1>;
  all[3 * Depth + 1] = new (room + 3 * Depth + 1) layer_of_kind<Depth, 2>;
  all[3 * Depth + 2] = new (room + 3 * Depth + 2) layer_of_kind<Depth, 3>;
  if constexpr (Depth > 0) make_layers<Depth - 1>(all, room);
}

int main() {
  constexpr size_t count = 1 << 16;
  sycl::queue queue{sycl::property::queue::in_order{}};
  int *out = sycl::malloc_shared<int>(count, queue), *more = sycl::malloc_shared<int>(count, queue);
  void **room = sycl::malloc_shared<void *>(64, queue);

  const external *object = new (room + 60) external;
  queue
      .single_task(
          [=, function = &ping] { *out = function(4) + 1000 * (object->scaled(2) + external().scaled(1)); })
      .wait();
  // CHECK: 33071
  std::cout << *out << '\n';

  const addition captured(4);
  queue
      .parallel_for(3,
                    [=](size_t i) {
                      static constexpr addition constant(9);
                      static constexpr operation plain;
                      const operation *const all[] = {&captured, &constant, &plain};
                      out[i] = all[i]->apply(1);
                    })
      .wait();
  // CHECK-NEXT: 5 10 1
  std::cout << out[0] << ' ' << out[1] << ' ' << out[2] << '\n';

  const operation *first = new (room + 56) addition(2), *second = new (room + 58) global_step;
  const int hundred = 100;
  queue.copy(&hundred, step).wait();
  const auto submit = [&](int round) {
    queue.parallel_for(count, [=](size_t i) { out[i] = first->apply(static_cast<int>(i) + round); });
    queue.parallel_for(count, [=](size_t i) { more[i] = second->apply(out[i]); });
  };
  for (int round = 0; round < 100; ++round) submit(round);
  queue.wait();
  // CHECK-NEXT: 206
  std::cout << more[5] << '\n';
  experimental::command_graph graph(queue.get_context(), queue.get_device());
  graph.begin_recording(queue);
  submit(1000);
  graph.end_recording();
  queue.ext_oneapi_graph(graph.finalize()).wait();
  // CHECK-NEXT: 1107
  std::cout << more[5] << '\n';

  struct both : external, operation {};
  operation *part = new (room + 52) both;
  queue.single_task([=] { *out = dynamic_cast<void *>(part) == room + 52; }).wait();
  // CHECK-NEXT: whole 1
  std::cout << "whole " << *out << '\n';

  make_layers<6>(room, room + 24);
  const auto mix = [=](unsigned i) {
    return static_cast<int>(static_cast<layer<6> *>(room[18 + i % 3])->mix(i, room));
  };
  queue
      .parallel_for(sycl::nd_range<1>(64, 32),
                    [=](sycl::nd_item<1> item) {
                      const size_t i = item.get_global_id(0);
                      out[i] = sycl::permute_group_by_xor(item.get_sub_group(), mix(i), 1);
                    })
      .wait();
  int wrong = 0;
  for (unsigned i = 0; i < 64; ++i) wrong += out[i ^ 1] != mix(i);
  // CHECK-NEXT: 0 wrong
  std::cout << wrong << " wrong\n";
}
#endif
