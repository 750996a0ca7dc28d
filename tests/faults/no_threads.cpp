// When the system refuses more threads, Falx says so and works with those that it has.
//
// RUN: falx++ -O0 %s -o %t
// RUN: export ONEAPI_DEVICE_SELECTOR=native_cpu:0
// RUN: rm -rf %t.cache && FALX_CACHE_DIR=%t.cache %t 2>&1 | FileCheck %s
//
// CHECK: no queue: runtime error: the system refuses a thread for host tasks ({{.*}}). Raise 'ulimit -u'
// CHECK-NEXT: no kernel: runtime error: {{.*}}the system refuses a thread for the CPU's kernels
// CHECK-NEXT: falx: the system refuses a thread for host tasks
// CHECK-NEXT: total 2000
#include <sycl/sycl.hpp>

#include <pthread.h>

#include <future>

namespace {

// No thread gets a stack that is larger than the address space.
void allow_threads(bool allowed) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size_t{1} << (allowed ? 23 : 60));
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

template <class Action> void without_threads(const char *refusal, Action action) {
  allow_threads(false);
  try {
    action();
  } catch (const sycl::exception &problem) {
    std::fprintf(stderr, "%s: %s\n", refusal, problem.what());
  }
  allow_threads(true);
}

} // namespace

int main() {
  without_threads("no queue", [] { const sycl::queue refused; });
  sycl::queue queue;
  int *total = sycl::malloc_shared<int>(1, queue);
  without_threads("no kernel", [&] { queue.fill(total, 0, 1).wait(); });
  queue.fill(total, 0, 1).wait();

  without_threads("no work", [&] {
    std::promise<void> gate;
    sycl::event last =
        queue.submit([&](sycl::handler &group) { group.host_task([&] { gate.get_future().wait(); }); });
    queue.submit([&](sycl::handler &group) { group.host_task([] {}); });
    for (int round = 0; round < 1000; ++round) {
      last = queue.single_task(last, [total] { ++*total; });
      last = queue.submit([&](sycl::handler &group) {
        group.depends_on(last);
        group.host_task([total] { ++*total; });
      });
    }
    gate.set_value();
    queue.wait();
  });
  std::fprintf(stderr, "total %d\n", *total);
}
