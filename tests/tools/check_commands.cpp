// `falx check` finds the mistakes between commands and on the host, with both places and the fix.
// RUN: falx++ -O1 -g %s -o %t
// RUN: not falx check -- %t 2>&1 | FileCheck --implicit-check-not="falx check:" %s
// RUN: falx check %t mended 2>&1 | FileCheck --check-prefix=CLEAN --implicit-check-not="falx check:" %s
// CLEAN: falx check: checked {{[0-9]+}} launches of {{[0-9]+}} kernels, {{[0-9]+}} copies and fills and {{[0-9]+}} USM allocations.
// CLEAN-NEXT: falx check: the program exited with status 0.
// CLEAN-NEXT: falx check: no findings.
#include <sycl/sycl.hpp>

#include <future>

namespace {

constexpr int count = 2000;
bool wrong = true;
volatile int seen; // keeps the host's reads

void leave_out_dependencies() {
  sycl::queue queue = wrong ? sycl::queue() : sycl::queue(sycl::property::queue::in_order());
  const std::vector<int> input(count, 1);
  int *values = sycl::malloc_device<int>(count, queue);
  queue.copy(input.data(), values, count);
  // CHECK: falx check: check_commands.cpp:[[@LINE+3]]: kernel 'twice' (check_commands.cpp:[[@LINE+3]]) reads offset 0 of a device USM allocation of 8000 bytes, which a copy of 8000 bytes (check_commands.cpp:[[@LINE-1]]) writes. Nothing orders the two.
  // CHECK-NEXT: The memory was allocated at check_commands.cpp:[[@LINE-3]].
  // CHECK-NEXT: Unlike a CUDA stream, {{.*}} sycl::property::queue::in_order()
  queue.parallel_for<class twice>(count, [=](int i) { values[i] *= 2; });
  queue.wait();

  sycl::queue other(queue.get_context(), queue.get_device(), sycl::property::queue::in_order());
  int *first = sycl::malloc_device<int>(1, queue);
  const sycl::event read = queue.single_task<class reader>([=] { *first = values[7]; });
  // CHECK: falx check: check_commands.cpp:[[@LINE+2]]: a fill of 8000 bytes writes offset 28 {{.*}} which kernel 'reader' (check_commands.cpp:[[@LINE-1]]) reads.
  // CHECK: They are in different queues.
  other.fill(values, 0, count, wrong ? sycl::event() : read).wait();
  queue.wait();
  sycl::free(first, queue);
  sycl::free(values, queue);
}

void touch_too_early(sycl::queue &queue) {
  int *values = sycl::malloc<int>(count, queue, wrong ? sycl::usm::alloc::device : sycl::usm::alloc::shared);
  // CHECK: falx check: check_commands.cpp:[[@LINE+3]]: the host writes offset 20 of a device USM allocation of 8000 bytes.
  // CHECK-NEXT: The memory was allocated at check_commands.cpp:[[@LINE-2]].
  // CHECK-NEXT: Copy it with queue::memcpy
  values[5] = 1;

  const auto wait_if_mended = [&] { wrong ? void() : queue.wait(); };
  int *shared = sycl::malloc_shared<int>(count, queue);
  queue.parallel_for<class producer>(count, [=](int i) { shared[i] = i; });
  wait_if_mended();
  // CHECK: falx check: check_commands.cpp:[[@LINE+2]]: the host reads offset 6000 of a shared USM allocation of 8000 bytes, which kernel 'producer' (check_commands.cpp:[[@LINE-2]]) may still be writing.
  // CHECK: Call wait()
  seen = shared[1500];
  queue.wait();

  queue.copy(shared, values, count);
  seen = shared[3];
  wait_if_mended();
  // CHECK: falx check: check_commands.cpp:[[@LINE+1]]: the host writes offset 12 {{.*}} which a copy of 8000 bytes (check_commands.cpp:[[@LINE-3]]) may still be reading.
  shared[3] = 0;
  queue.wait();

  queue.single_task<class one_word>([=] { shared[9] = 1; });
  seen = shared[10];
  wait_if_mended();
  // CHECK: falx check: check_commands.cpp:[[@LINE+1]]: the host touches a shared USM allocation of 8000 bytes, which kernel 'one_word'
  seen = shared[9];

  int on_stack = 0;
  std::vector<int> on_heap(count);
  queue.copy(values, &on_stack, 1);
  queue.copy(values, on_heap.data(), count);
  wait_if_mended();
  // CHECK: falx check: check_commands.cpp:[[@LINE+1]]: the host touches plain host memory, which a copy of 4 bytes (check_commands.cpp:[[@LINE-3]]) may still be writing.
  seen = on_stack;
  // CHECK: falx check: check_commands.cpp:[[@LINE+1]]: the host touches plain host memory, which a copy of 8000 bytes (check_commands.cpp:[[@LINE-4]])
  seen = on_heap.back();
  queue.wait();
  sycl::free(shared, queue);
  sycl::free(values, queue);
}

void overrun(sycl::queue &queue) {
  int *values = sycl::malloc_device<int>(100, queue);
  try {
    // CHECK: falx check: check_commands.cpp:[[@LINE+2]]: the destination of a fill has 1600 bytes from offset 0 of a device USM allocation of 400 bytes.
    // CHECK-NEXT: The memory was allocated at check_commands.cpp:[[@LINE-3]].
    queue.fill(values, 0, wrong ? 100 * sizeof(int) : 100).wait();
  } catch (const sycl::exception &) {
    // CHECK-NEXT: it throws
    std::fputs("it throws\n", stderr);
  }
  int *stale = sycl::malloc_device<int>(100, queue);
  sycl::free(stale, queue);
  // CHECK: falx check: check_commands.cpp:[[@LINE+1]]: a copy of 400 bytes reads a device USM allocation of 400 bytes that has been freed
  if (wrong) queue.copy(stale, values, 100).wait();
  sycl::free(values, queue);
}

// None of this is wrong.
void order_in_other_ways(sycl::queue &queue) {
  auto *bytes = sycl::malloc_shared<uint8_t>(size_t{4} * count, queue);
  const auto write_all = [=](sycl::handler &group) {
    group.parallel_for(4 * count, [=](int i) { bytes[i] = 1; });
  };
  for (const int odd : {0, 1}) queue.parallel_for(2 * count, [=](int i) { bytes[2 * i + odd] = 0; });
  queue.ext_oneapi_submit_barrier();
  const sycl::event polled = queue.submit(write_all);
  while (polled.get_info<sycl::info::event::command_execution_status>() !=
         sycl::info::event_command_status::complete) {
  }
  seen = bytes[0];

  sycl::buffer<int> token(1);
  for (int round = 0; round < 2; ++round)
    queue.submit([&](sycl::handler &group) {
      const sycl::accessor held(token, group, sycl::write_only);
      write_all(group);
    });
  seen = sycl::host_accessor(token, sycl::read_only)[0];
  seen = bytes[0];

  std::promise<void> told;
  const sycl::event written = queue.submit(write_all);
  queue.submit([&](sycl::handler &group) {
    group.depends_on(written);
    group.host_task([&] {
      seen = bytes[0];
      told.set_value();
    });
  });
  told.get_future().wait();
  seen = bytes[0];

  // More at once than the checker's clocks have lanes.
  int *total = sycl::malloc_shared<int>(1, queue);
  *total = 0;
  for (int part = 0; part < 200; ++part)
    queue.single_task([=] {
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*total) += ++bytes[part];
    });
  queue.wait();
  if (*total != 400) std::abort();
  sycl::free(total, queue);
  sycl::free(bytes, queue);
}

void leak(sycl::queue &queue) {
  for (int round = 0; round < 3; ++round) {
    // CHECK: falx check: check_commands.cpp:[[@LINE+2]]: 3 USM allocations of 120 bytes in all are made here and never freed.
    // CHECK-NEXT: Call sycl::free
    int *values = sycl::malloc_host<int>(10, queue);
    if (!wrong) sycl::free(values, queue);
  }
  static const std::shared_ptr<void> freed_at_exit(sycl::malloc_device(1, queue),
                                                   [queue](void *memory) { sycl::free(memory, queue); });
}

} // namespace

// CHECK: falx check: checked
// CHECK: falx check: the program exited with status 0.
// CHECK: falx check: 11 findings.
int main(int argc, char **) {
  wrong = argc == 1;
  sycl::queue queue;
  leave_out_dependencies();
  touch_too_early(queue);
  overrun(queue);
  order_in_other_ways(queue);
  leak(queue);
}
