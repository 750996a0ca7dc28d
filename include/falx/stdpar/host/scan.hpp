// Scans on the host's threads, in one pass over memory.
#pragma once

#include <falx/stdpar/host/threads.hpp>

#include <sched.h>

namespace falx::stdpar {

template <class T, class Steps> void scan_on_one_thread(std::size_t count, own_copy<Steps> steps) {
  T sum = steps.seed(steps.load(0));
  steps.store(0, sum, sum);
  for (std::size_t index = 1; index < count; ++index) {
    T next = steps.operation(sum, steps.load(index));
    steps.store(index, sum, next);
    sum = std::move(next);
  }
}

// A thread scans a block into its cache, takes its turn to pass the running total on, and then stores the
// block. Blocks are taken in order, so the thread that it waits for is running.
template <class T, class Steps> void scan_on_host(std::size_t count, std::size_t threads, const Steps &given) {
  const std::size_t block = std::clamp<std::size_t>(count / (4 * threads), 1, divide_up(128 << 10, sizeof(T)));
  const temporary<T> room = threads > 1 ? stdpar::make_temporary<T>(threads * block, false) : nullptr;
  if (!room) return stdpar::scan_on_one_thread<T, Steps>(count, given);
  std::atomic<std::size_t> next{0}, turn{0};
  std::optional<T> total;
  stdpar::run_tasks(threads, [&](std::size_t thread) {
    own_copy<Steps> steps = given;
    T *const sums = room.get() + thread * block;
    for (std::size_t start = next.fetch_add(block); start < count; start = next.fetch_add(block)) {
      const std::size_t size = (std::min)(block, count - start);
      T sum = start == 0 ? steps.seed(steps.load(0)) : steps.load(start);
      stdpar::construct(sums[0], sum);
#pragma unroll 4
      for (std::size_t index = 1; index < size; ++index) {
        sum = steps.operation(std::move(sum), steps.load(start + index));
        stdpar::construct(sums[index], sum);
      }
      for (int polls = 0; turn.load(std::memory_order_acquire) != start; ++polls)
        if (polls > 1000) sched_yield();
      const std::optional<T> earlier = total;
      total.emplace(earlier ? steps.operation(*earlier, sum) : sum);
      turn.store(start + size, std::memory_order_release);
      if (earlier) {
        const T before = *earlier;
        steps.store(start, before, steps.operation(before, sums[0]));
        for (std::size_t index = 1; index < size; ++index)
          steps.store(start + index, steps.operation(before, sums[index - 1]), steps.operation(before, sums[index]));
      } else {
        for (std::size_t index = 0; index < size; ++index) steps.store(index, sums[index - (index > 0)], sums[index]);
      }
      std::destroy_n(sums, size);
    }
  });
}

} // namespace falx::stdpar
