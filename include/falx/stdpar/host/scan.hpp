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

// Keeps the values of a block, and returns their total. Sums of four shorten the chain of operations.
template <class T, class Steps>
T load_block(T *values, std::size_t start, std::size_t size, own_copy<Steps> steps) {
  const auto take = [&](std::size_t index) {
    T value = steps.load(start + index);
    stdpar::construct(values[index], value);
    return value;
  };
  T total = start == 0 ? steps.seed(steps.load(0)) : steps.load(start);
  stdpar::construct(values[0], total);
  std::size_t index = 1;
  for (; index + 4 <= size; index += 4) {
    T early = steps.operation(take(index), take(index + 1)),
      late = steps.operation(take(index + 2), take(index + 3));
    total = steps.operation(std::move(total), steps.operation(std::move(early), std::move(late)));
  }
  for (; index < size; ++index) total = steps.operation(std::move(total), take(index));
  return total;
}

// Stores the sums at the indices from `start` on.
template <class T, class Steps>
void store_block(T *values, std::size_t start, std::size_t size, T sum, own_copy<Steps> steps) {
#pragma unroll 4
  for (std::size_t index = 0; index < size; ++index) {
    T next = steps.operation(sum, std::move(values[index]));
    steps.store(start + index, sum, next);
    sum = std::move(next);
  }
}

// A thread loads a block into its cache, takes its turn to pass the running total on, and then stores the
// block's sums. Blocks are taken in order, so the thread that it waits for is running.
template <class T, class Steps>
void scan_on_host(std::size_t count, std::size_t threads, const Steps &steps) {
  const std::size_t block =
      std::clamp<std::size_t>(count / (4 * threads), 1, divide_up(128 << 10, sizeof(T)));
  const temporary<T> room = threads > 1 ? stdpar::make_temporary<T>(threads * block, false) : nullptr;
  if (!room) return stdpar::scan_on_one_thread<T, Steps>(count, steps);
  std::atomic<std::size_t> taken{0}, summed{0};
  std::optional<T> total;
  stdpar::run_tasks(threads, [&](std::size_t thread) {
    T *const values = room.get() + thread * block;
    for (std::size_t start = taken.fetch_add(block); start < count; start = taken.fetch_add(block)) {
      const std::size_t size = (std::min)(block, count - start);
      const T own = stdpar::load_block<T, Steps>(values, start, size, steps);
      for (int polls = 0; summed.load(std::memory_order_acquire) != start; ++polls)
        if (polls > 20000) sched_yield();
      const std::optional<T> before = total;
      total.emplace(before ? steps.operation(*before, own) : own);
      summed.store(start + size, std::memory_order_release);
      if (before) {
        stdpar::store_block<T, Steps>(values, start, size, *before, steps);
      } else {
        steps.store(0, *values, *values);
        stdpar::store_block<T, Steps>(values + 1, 1, size - 1, *values, steps);
      }
      std::destroy_n(values, size);
    }
  });
}

} // namespace falx::stdpar
