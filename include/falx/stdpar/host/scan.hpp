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

// Sums within runs of this many values do not wait for each other, as those of one long chain would.
inline constexpr std::size_t scan_run = 4;

// Keeps a block's sums within its runs, and returns its total.
template <class T, class Steps>
T load_block(T *sums, std::size_t start, std::size_t size, own_copy<Steps> steps) {
  const auto load_run = [&](std::size_t first, std::size_t length, T sum) {
    stdpar::construct(sums[first], sum);
    for (std::size_t step = 1; step < length; ++step) {
      sum = steps.operation(std::move(sum), steps.load(start + first + step));
      stdpar::construct(sums[first + step], sum);
    }
    return sum;
  };
  std::size_t done = (std::min)(size, scan_run);
  T total = load_run(0, done, start == 0 ? steps.seed(steps.load(0)) : steps.load(start));
  for (; done + scan_run <= size; done += scan_run)
    total = steps.operation(std::move(total), load_run(done, scan_run, steps.load(start + done)));
  if (done < size)
    total = steps.operation(std::move(total), load_run(done, size - done, steps.load(start + done)));
  return total;
}

// `sum` is that of all before `start`.
template <class T, class Steps>
void store_block(T *sums, std::size_t start, std::size_t size, T sum, own_copy<Steps> steps) {
  const auto store_run = [&](std::size_t first, std::size_t length) {
    const T before = sum;
    for (std::size_t step = 0; step < length; ++step) {
      T next = steps.operation(before, std::move(sums[first + step]));
      steps.store(start + first + step, sum, next);
      sum = std::move(next);
    }
  };
  std::size_t done = 0;
  for (; done + scan_run <= size; done += scan_run) store_run(done, scan_run);
  store_run(done, size - done);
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
        const std::size_t run = (std::min)(size, scan_run);
        for (std::size_t index = 0; index < run; ++index)
          steps.store(index, values[index - (index > 0)], values[index]);
        stdpar::store_block<T, Steps>(values + run, run, size - run, values[run - 1], steps);
      }
      std::destroy_n(values, size);
    }
  });
}

} // namespace falx::stdpar
