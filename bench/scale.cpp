// The cost of a command as a program grows: more commands pending, more allocations, and more kernels.
#include <sycl/sycl.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#ifndef KERNELS
#define KERNELS 8
#endif

namespace {

template <class Submit> void report(const char *what, size_t size, size_t commands, Submit submit_and_wait) {
  std::vector<double> times(9);
  for (double &time : times) {
    const auto start = std::chrono::steady_clock::now();
    submit_and_wait();
    time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(times.begin(), times.end());
  std::printf("%7zu %-26s %.2f us a command\n", size, what,
              times[times.size() / 2] / static_cast<double>(commands));
}

void expect(bool right) {
  if (right) return;
  std::fputs("a command was lost\n", stderr);
  std::exit(1);
}

void measure_pending(sycl::queue &queue, size_t count, bool with_barriers) {
  sycl::buffer<size_t> total(1);
  report(with_barriers ? "pending, with barriers" : "pending commands", count, count, [&] {
    {
      const sycl::host_accessor held(total);
      held[0] = 0;
      for (size_t index = 0; index < count; ++index)
        queue.submit([&](sycl::handler &group) {
          if (with_barriers && index % 2 == 0) return group.ext_oneapi_barrier();
          group.single_task([sum = sycl::accessor(total, group)] { ++sum[0]; });
        });
    }
    expect(sycl::host_accessor(total)[0] == (with_barriers ? count / 2 : count));
  });
}

// Each piece has a writer, and then the whole has as many readers.
void measure_pieces(sycl::queue &queue, size_t count) {
  const size_t length =
      queue.get_device().get_info<sycl::info::device::mem_base_addr_align>() / 8 / sizeof(int);
  sycl::buffer<int> whole(count * length);
  std::vector<sycl::buffer<int>> pieces;
  pieces.reserve(count);
  for (size_t index = 0; index < count; ++index) pieces.emplace_back(whole, index * length, length);
  int *seen = sycl::malloc_shared<int>(count, queue);
  int round = 0;
  report("pending sub-buffer writes", count, 2 * count, [&] {
    ++round;
    {
      const sycl::host_accessor held(whole);
      for (sycl::buffer<int> &piece : pieces)
        queue.submit([&](sycl::handler &group) {
          group.single_task([round, out = sycl::accessor(piece, group)] { out[0] = round; });
        });
      for (size_t index = 0; index < count; ++index)
        queue.submit([&](sycl::handler &group) {
          group.single_task(
              [=, in = sycl::accessor(whole, group, sycl::read_only)] { seen[index] = in[index * length]; });
        });
    }
    queue.wait();
    expect(std::all_of(seen, seen + count, [&](int each) { return each == round; }));
  });
  sycl::free(seen, queue);
}

constexpr size_t round_commands = 10000;

// Runs `launch(index, total)` for a round, where each launch adds one.
template <class Launch> void count_with(sycl::queue &queue, const char *what, size_t size, Launch launch) {
  size_t *total = sycl::malloc_device<size_t>(1, queue);
  report(what, size, round_commands, [&] {
    size_t found = 0;
    queue.fill(total, found, 1);
    for (size_t index = 0; index < round_commands; ++index) launch(index, total);
    queue.copy(total, &found, 1).wait();
    expect(found == round_commands);
  });
  sycl::free(total, queue);
}

void measure_allocations(sycl::queue &queue, size_t count) {
  std::vector<int *> live(count);
  for (int *&each : live) each = sycl::malloc_device<int>(1, queue);
  const auto use = [&](const char *what, size_t used) {
    count_with(queue, what, count, [&](size_t index, size_t *total) {
      queue.single_task(
          [total, cell = live[index % used * 7919 % count]] { *cell = static_cast<int>(++*total); });
    });
  };
  use("allocations, 100 in use", 100);
  use("allocations, 10000 in use", 10000);
  for (int *each : live) sycl::free(each, queue);
}

void measure_frees(sycl::queue &queue, size_t count) {
  std::vector<sycl::queue> others(count);
  for (sycl::queue &each : others) each.single_task([] {}).wait();
  report("queues, for a free", count, round_commands, [&] {
    for (size_t index = 0; index < round_commands; ++index)
      sycl::free(sycl::malloc_device<int>(1, queue), queue);
  });
}

template <size_t> void add_one(sycl::queue &queue, size_t *total) {
  queue.single_task([total] { ++*total; });
}

template <size_t... Kernels> void measure_kernels(sycl::queue &queue, std::index_sequence<Kernels...>) {
  static constexpr std::array all{add_one<Kernels>...};
  count_with(queue, "kernels", all.size(),
             [&](size_t index, size_t *total) { all[index % 8 * all.size() / 8](queue, total); });
}

} // namespace

int main() {
  sycl::queue queue, in_order(sycl::property::queue::in_order{});
  for (const bool with_barriers : {false, true})
    for (const size_t count : {1000, 10000}) measure_pending(queue, count, with_barriers);
  for (const size_t count : {1000, 10000}) measure_pieces(queue, count);
  for (const size_t count : {10000, 100000}) measure_allocations(in_order, count);
  measure_kernels(in_order, std::make_index_sequence<KERNELS>());
  for (const size_t count : {1000, 10000}) measure_frees(in_order, count);
}
