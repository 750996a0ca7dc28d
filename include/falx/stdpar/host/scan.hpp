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

// One thread's part in a scan. It scans a block into its cache, and takes its turn to pass the running total
// on. It stores that block while it scans its next, so that reading and writing overlap.
template <class T, class Steps> class block_scanner {
public:
  // Blocks are taken in order, so the thread that another waits for is running.
  struct progress {
    std::atomic<std::size_t> taken{0}, summed{0};
    std::optional<T> total;
  };

  block_scanner(const Steps &steps, T *sums) : steps_(steps), sums_(sums) {}

  void run(progress &all, std::size_t count, std::size_t block) {
    for (std::size_t start = all.taken.fetch_add(block); start < count; start = all.taken.fetch_add(block)) {
      const std::size_t size = (std::min)(block, count - start);
      if (size == size_ && before_) {
        store_and_scan(start, *before_);
      } else {
        store();
        scan(start, size);
      }
      start_ = start;
      size_ = size;
      for (int polls = 0; all.summed.load(std::memory_order_acquire) != start; ++polls)
        if (polls > 1000) sched_yield();
      if (all.total) before_.emplace(*all.total);
      all.total.emplace(before_ ? steps_.operation(*before_, sums_[size - 1]) : sums_[size - 1]);
      all.summed.store(start + size, std::memory_order_release);
    }
    store();
  }

private:
  void scan(std::size_t start, std::size_t size) {
    T sum = start == 0 ? steps_.seed(steps_.load(0)) : steps_.load(start);
    stdpar::construct(sums_[0], sum);
    for (std::size_t index = 1; index < size; ++index) {
      sum = steps_.operation(std::move(sum), steps_.load(start + index));
      stdpar::construct(sums_[index], sum);
    }
  }

  void store() {
    if (size_ == 0) return;
    T previous = before_ ? *before_ : sums_[0];
    for (std::size_t index = 0; index < size_; ++index) {
      T result = before_ ? steps_.operation(*before_, sums_[index]) : sums_[index];
      steps_.store(start_ + index, previous, result);
      previous = std::move(result);
    }
    std::destroy_n(sums_, size_);
  }

  void store_and_scan(std::size_t start, const T before) {
    own_copy<Steps> steps = steps_;
    T *const sums = sums_;
    const std::size_t stored = start_, size = size_;
    T sum = steps.load(start), previous = before;
    const auto exchange = [&](std::size_t index) {
      T result = steps.operation(before, sums[index]);
      steps.store(stored + index, previous, result);
      previous = std::move(result);
      sums[index] = T(sum);
    };
    exchange(0);
#pragma unroll 4
    for (std::size_t index = 1; index < size; ++index) {
      sum = steps.operation(std::move(sum), steps.load(start + index));
      exchange(index);
    }
  }

  own_copy<Steps> steps_;
  T *sums_; // within the block that is yet to be stored
  std::size_t start_ = 0, size_ = 0;
  std::optional<T> before_; // that block, unless it is the first
};

template <class T, class Steps>
void scan_on_host(std::size_t count, std::size_t threads, const Steps &steps) {
  const std::size_t block =
      std::clamp<std::size_t>(count / (4 * threads), 1, divide_up(128 << 10, sizeof(T)));
  const temporary<T> room = threads > 1 ? stdpar::make_temporary<T>(threads * block, false) : nullptr;
  if (!room) return stdpar::scan_on_one_thread<T, Steps>(count, steps);
  typename block_scanner<T, Steps>::progress all;
  stdpar::run_tasks(threads, [&](std::size_t thread) {
    block_scanner<T, Steps>(steps, room.get() + thread * block).run(all, count, block);
  });
}

} // namespace falx::stdpar
