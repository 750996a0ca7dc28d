// A forked child works on the CPU, and is told that it cannot use a GPU.
//
// RUN: falx++ -O0 %s -o %t
// RUN: export ONEAPI_DEVICE_SELECTOR=native_cpu:0
// RUN: %t | FileCheck %s
// RUN: rm -rf %t.cache && FALX_CACHE_DIR=%t.cache %t | FileCheck %s
// RUN: %t stuck 2>&1 | FileCheck --check-prefix=STUCK %s
// RUN: %if cuda %{ %mocks MOCK_CUDA=G,1,1,86 ONEAPI_DEVICE_SELECTOR='*:*' && %t 2>&1 | FileCheck --check-prefixes=CHECK,GPU %s %}
//
// GPU: child: {{.*}}cuda:0 (G) cannot run kernels: this process was forked after its parent had loaded the driver
// CHECK: child has 111
// CHECK-NEXT: grandchild has 1111
// CHECK-NEXT: parent has 21, and the child's status is 0
// STUCK: child: {{.*}}forked while its parent's kernels or host tasks were running
#include <sycl/sycl.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <future>

// Each amount is a kernel of its own, so each process has to compile one.
template <int Amount> void add(sycl::queue &queue, sycl::buffer<int> &values) {
  queue.submit([&](sycl::handler &group) {
    group.parallel_for(values.get_range(),
                       [all = sycl::accessor(values, group)](size_t i) { all[i] += Amount; });
  });
  queue.submit([&](sycl::handler &group) {
    group.host_task([all = sycl::accessor(values, group, sycl::read_write_host_task)] { all[0] = all[1]; });
  });
}

template <class Body> int in_child(Body body) {
  std::fflush(stdout);
  if (fork() == 0) {
    alarm(60);
    body();
    std::exit(0);
  }
  int status = -1;
  wait(&status);
  return status;
}

template <class Action> void show_refusal(Action action) {
  try {
    action();
  } catch (const sycl::exception &refusal) {
    std::printf("child: %s\n", refusal.what());
  }
}

int main(int count, char **) {
  sycl::queue queue(sycl::cpu_selector_v), usual;
  if (count > 1) {
    std::promise<void> gate;
    queue.submit(
        [&](sycl::handler &group) { group.host_task([open = gate.get_future().share()] { open.wait(); }); });
    in_child([&] { show_refusal([&] { queue.wait(); }); });
    gate.set_value();
    return 0;
  }

  std::vector<int> zeros(100000);
  sycl::buffer values(zeros);
  const auto result = [&] { return sycl::host_accessor(values)[0]; };
  void *memory = sycl::malloc_device(8, usual);
  usual.memset(memory, 0, 8).wait();
  add<1>(queue, values);
  add<10>(queue, values);
  const int status = in_child([&] {
    show_refusal([&] { usual.memset(memory, 0, 8).wait(); });
    sycl::free(memory, usual);
    add<100>(queue, values);
    std::printf("child has %d\n", result());
    in_child([&] {
      sycl::queue fresh;
      add<1000>(fresh, values);
      std::printf("grandchild has %d\n", result());
    });
  });
  add<10>(queue, values);
  std::printf("parent has %d, and the child's status is %d\n", result(), status);
}
