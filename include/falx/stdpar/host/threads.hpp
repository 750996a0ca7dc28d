// Loops, reductions and searches on the host's threads.
#pragma once

#include <falx/stdpar/operands.hpp>

#include <atomic>
#include <optional>
#include <vector>

namespace falx::stdpar {

// Calls `task(number)` for each number below `tasks`.
template <class Task> void run_tasks(std::size_t tasks, const Task &task) {
  if (tasks == 1) return task(0);
  // ThreadSanitizer does not see how the library orders the tasks, so this counter shows it.
  struct job {
    const Task &task;
    std::atomic<std::size_t> started, finished;
  } all{task, {0}, {0}};
  all.started.store(1, std::memory_order_release);
  const auto run = [](void *context, std::size_t number) noexcept {
    job &own = *static_cast<job *>(context);
    (void)own.started.load(std::memory_order_acquire);
    own.task(number);
    own.finished.fetch_add(1, std::memory_order_release);
  };
  falx_stdpar_run(tasks, run, &all);
  (void)all.finished.load(std::memory_order_acquire);
}

// Several for each thread even out elements of different cost.
inline std::size_t parts_for(std::size_t count, std::size_t threads) {
  return threads == 1 ? 1 : (std::min)(count, 8 * threads);
}

// Calls `visit(part, begin, end)` for each of so many parts of the indices.
template <class Visit> void run_parts(std::size_t count, std::size_t parts, const Visit &visit) {
  stdpar::run_tasks(parts, [&](std::size_t part) {
    visit(part, start_of_part(count, parts, part), start_of_part(count, parts, part + 1));
  });
}

// A thread's own copy of a function stays in registers.
template <class Function>
using own_copy = std::conditional_t<copies_as_bytes<Function>, const Function, const Function &>;

template <class Body> void each_index_on_host(std::size_t count, std::size_t threads, const Body &body) {
  stdpar::run_parts(count, parts_for(count, threads), [&](std::size_t, std::size_t begin, std::size_t end) {
    own_copy<Body> own = body;
    for (std::size_t index = begin; index < end; ++index) own(index);
  });
}

// Numbers are dealt out to several sums, which the compiler can keep in vectors.
template <class T, class Load, class Operation>
T reduce_part(std::size_t begin, std::size_t end, own_copy<Load> load, own_copy<Operation> operation) {
  T sum = load(begin++);
  if constexpr (std::is_arithmetic_v<T>) {
    constexpr std::size_t width = 16;
    if (end - begin >= 2 * width) {
      T sums[width];
      for (T &each : sums) each = load(begin++);
      for (; end - begin >= width; begin += width)
        for (std::size_t lane = 0; lane < width; ++lane)
          sums[lane] = operation(sums[lane], load(begin + lane));
      for (const T &each : sums) sum = operation(sum, each);
    }
  }
  for (; begin < end; ++begin) sum = operation(std::move(sum), load(begin));
  return sum;
}

// There must be an element.
template <class T, class Load, class Operation>
T reduce_on_host(std::size_t count, std::size_t threads, const Load &load, const Operation &operation) {
  if (threads == 1) return stdpar::reduce_part<T, Load, Operation>(0, count, load, operation);
  std::vector<std::optional<T>> sums(parts_for(count, threads));
  stdpar::run_parts(count, sums.size(), [&](std::size_t part, std::size_t begin, std::size_t end) {
    sums[part].emplace(stdpar::reduce_part<T, Load, Operation>(begin, end, load, operation));
  });
  // NOLINTBEGIN(bugprone-unchecked-optional-access): each part has an element
  T sum = std::move(*sums[0]);
  for (std::size_t part = 1; part < sums.size(); ++part)
    sum = operation(std::move(sum), std::move(*sums[part]));
  // NOLINTEND(bugprone-unchecked-optional-access)
  return sum;
}

// The first index in [begin, end) that passes the test, or `end`. Threads take blocks in order.
template <class Test>
std::size_t find_on_host(std::size_t begin, std::size_t end, std::size_t threads, const Test &test) {
  const std::size_t block = std::clamp<std::size_t>((end - begin) / (8 * threads), 1, 16384);
  std::atomic<std::size_t> next{begin}, found{end};
  stdpar::run_tasks(threads, [&](std::size_t) {
    own_copy<Test> own = test;
    for (std::size_t start = next.fetch_add(block); start < found; start = next.fetch_add(block)) {
      const std::size_t stop = (std::min)(start + block, end);
      std::size_t index = start;
      while (index < stop && !own(index)) ++index;
      if (index == stop) continue;
      for (std::size_t best = found; index < best && !found.compare_exchange_weak(best, index);) {
      }
    }
  });
  return found;
}

} // namespace falx::stdpar
