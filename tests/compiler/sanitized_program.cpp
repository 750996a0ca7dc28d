// With the library that is shipped, the sanitizers find nothing in a correct program, and still find its
// mistakes.
// REQUIRES: x86-64
// RUN: export ONEAPI_DEVICE_SELECTOR=cpu
// RUN: falx++ -O0 -gline-tables-only -fsanitize=thread %s -o %t.thread && %t.thread
// RUN: for race in early_read late_write tasks threads; do \
// RUN:   not %t.thread $race 2>&1 | FileCheck --check-prefix=RACE %s || exit; done
// RUN: falx++ -O0 -gline-tables-only -fsanitize=memory %s -o %t.memory && %t.memory
// RUN: not %t.memory uninitialised 2>&1 | FileCheck --check-prefix=UNINITIALISED %s
// RACE: ThreadSanitizer: data race
// RACE: Location is global {{.*}}contested
// UNINITIALISED: use-of-uninitialized-value
// UNINITIALISED-NEXT: #0 {{.*}}sanitized_program.cpp
#include <oneapi/mkl/blas.hpp>
#include <sycl/sycl.hpp>

#include <atomic>
#include <thread>

namespace {

constexpr size_t count = 1 << 16;
int contested = 0;

void expect(bool holds) {
  if (!holds) std::abort();
}

template <class Task> sycl::event run(sycl::queue &queue, Task task, const sycl::event &after = {}) {
  return queue.submit([&](sycl::handler &group) {
    group.depends_on(after);
    group.host_task(task);
  });
}

template <class Work> void on_two_threads(Work work) {
  std::thread other(work);
  work();
  other.join();
}

void tasks_and_copies(sycl::queue &queue) {
  sycl::queue second{sycl::property::queue::in_order()};
  int *data = sycl::malloc_shared<int>(count, queue);
  const std::unique_ptr<int[]> copy(new int[count]);
  int total = 0;
  for (int round = 0; round < 8; ++round) {
    const auto filled = queue.parallel_for(count, [=](sycl::id<1> at) { data[at] = round; });
    const auto copied = queue.copy(data, copy.get(), count, filled);
    const auto added =
        run(queue, [&, own = std::make_shared<int>(round)] { total += copy[7] + *own; }, copied);
    second.fill(data, 1, count, added);
    sycl::event last = run(second, [&] { total += data[9]; });
    if (round % 3 == 0) second.wait();
    if (round % 3 == 1) last.wait();
    while (round % 3 == 2 && last.get_info<sycl::info::event::command_execution_status>() !=
                                 sycl::info::event_command_status::complete)
      std::this_thread::yield();
    expect(std::exchange(total, 0) == 2 * round + 1);
  }
  sycl::free(data, queue);
}

void add_in_task(sycl::queue &queue, sycl::buffer<int> &numbers) {
  queue.submit([&](sycl::handler &group) {
    const sycl::accessor all(numbers, group, sycl::read_write_host_task);
    group.host_task([=] { ++all[0]; });
  });
}

void buffers(sycl::queue &queue, sycl::buffer<int> &shared) {
  int results[2];
  std::mutex guard;
  {
    sycl::buffer<int> own(results, 2, sycl::property::buffer::use_mutex(guard));
    expect(own.has_property<sycl::property::buffer::use_mutex>());
    queue.submit([&](sycl::handler &group) {
      const sycl::accessor all(own, group, sycl::write_only, sycl::no_init);
      group.parallel_for(2, [=](sycl::id<1> at) {
        // Its destructor has a call of MemorySanitizer's, which a device lacks.
        const sycl::accessor copy = all; // NOLINT(performance-unnecessary-copy-initialization)
        copy[at] = 5;
      });
    });
    add_in_task(queue, own);
  }
  expect(results[0] == 6 && results[1] == 5);
  for (int round = 0; round < 8; ++round) {
    add_in_task(queue, shared);
    ++sycl::host_accessor(shared)[0];
  }
}

void graphs_and_atomics(sycl::queue &queue) {
  int value = 0, flag = 0;
  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.add([&](sycl::handler &group) { group.host_task([&] { value *= 2; }); });
  const auto executable = graph.finalize();
  for (int round = 0; round < 3; ++round) {
    value = round;
    queue.ext_oneapi_graph(executable).wait();
    expect(value == 2 * round);
  }
  const sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::system> is_set(flag);
  sycl::event done = run(queue, [&] { value = 9, is_set.store(1); });
  while (is_set.load() == 0) std::this_thread::yield();
  expect(value == 9);
  done.wait();
}

void errors_and_queries() {
  int caught = 0;
  sycl::queue queue([&](const sycl::exception_list &errors) { caught += errors.size(); });
  run(queue, [] { throw 1; });
  queue.wait_and_throw();
  expect(caught == 1 && queue.get_device().get_info<sycl::info::device::sub_group_sizes>().back() > 0);
  const std::string name = queue.get_device().get_info<sycl::info::device::name>();
  expect(std::strlen(name.c_str()) == name.size());
  try {
    sycl::free(&caught, queue);
  } catch (const sycl::exception &problem) {
    expect(problem.code() == sycl::errc::invalid && std::strstr(problem.what(), "sycl::free"));
  }
}

void library_call(sycl::queue &queue) {
  float *numbers = sycl::malloc_shared<float>(1, queue);
  *numbers = 3;
  const sycl::event scaled = oneapi::mkl::blas::column_major::scal(queue, 1, 2.0F, numbers, 1);
  run(queue, [=] { expect(*numbers == 6); }, scaled).wait();
  sycl::free(numbers, queue);
}

// Relaxed flags fix each race's order, without ordering anything for the sanitizer.
void make_mistake(sycl::queue &queue, std::string_view name) {
  std::atomic<int> stage{0};
  const auto reach = [&](int next) { stage.store(next, std::memory_order_relaxed); };
  const auto await = [&](int wanted) {
    while (stage.load(std::memory_order_relaxed) != wanted) std::this_thread::yield();
  };
  if (name == "early_read") {
    run(queue, [&] { contested = 1, reach(1); });
    await(1);
    run(queue, [] {});
    expect(contested == 1);
  } else if (name == "late_write") {
    const sycl::event first = run(queue, [&] { await(1); });
    run(queue, [] { expect(contested == 1); }, first);
    contested = 1;
    queue.ext_oneapi_submit_barrier();
    reach(1);
  } else if (name == "tasks") {
    run(queue, [&] { await(1), ++contested, reach(2); });
    run(queue, [&] { ++contested, reach(1), await(2); });
  } else if (name == "threads") {
    std::thread other([&] { ++contested, run(queue, [] {}), reach(1); });
    await(1);
    run(queue, [] {});
    ++contested;
    other.join();
  } else {
    const std::unique_ptr<int> unset(new int);
    run(queue, [&] { expect(*unset != 12345); }).wait();
  }
  queue.wait();
}

} // namespace

int main(int argc, char **argv) {
  sycl::queue queue;
  if (argc > 1) return make_mistake(queue, argv[1]), 0;
  sycl::buffer<int> shared(1);
  sycl::host_accessor{shared}[0] = 0;
  on_two_threads([&] {
    tasks_and_copies(queue);
    buffers(queue, shared);
    graphs_and_atomics(queue);
    errors_and_queries();
    library_call(queue);
  });
  expect(sycl::host_accessor(shared)[0] == 32);
}
