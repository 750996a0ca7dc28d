// A struct in host memory becomes an argument, unless the kernel may see it change.
// RUN: falx++ %s -o %t
// RUN: falx-codegen %t --kernel=plain --host-pointers=0 --promote --show-after=promote-arguments | FileCheck --check-prefix=PLAIN %s
// RUN: falx-codegen %t --kernel=acquires --host-pointers=0 --promote --show-after=promote-arguments | FileCheck --check-prefix=ACQUIRES %s
// RUN: falx-codegen %t --kernel=plain --host-pointers=0 --promote --show-passes | grep promote-arguments
// RUN: falx-codegen %t --kernel=refused --host-pointers=0 --promote --show-passes | not grep promote-arguments
// RUN: rm -rf %t.cache
// RUN: env FALX_CACHE_DIR=%t.cache FALX_TRACE=kernels ONEAPI_DEVICE_SELECTOR=cpu %t 2>&1 | FileCheck %s
#include <sycl/sycl.hpp>

#include <filesystem>
#include <thread>

struct settings {
  int *out;
  int **rows;
  float early;
  double late;
};

void launch(sycl::queue &queue, settings *given) {
  // PLAIN: [[COPY:%.*]] = getelementptr i8, ptr %0, i64
  // PLAIN: load float
  queue.single_task<class plain>([=] { *given->out = static_cast<int>(given->early); }).wait();
}

void never_launched(sycl::queue &queue, settings *given) {
  // ACQUIRES: call i64 @__falx_atomic
  // ACQUIRES-NOT: getelementptr i8, ptr %0
  // ACQUIRES: load double
  queue.single_task<class acquires>([=] {
    int *out = given->out;
    if (sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device>(*out).load())
      out[1] = static_cast<int>(given->late);
  });
  queue.single_task<class refused_as_it_writes_the_struct>([=] { given->late = given->early; });
  queue.single_task<class refused_as_it_writes_anywhere>([=] { *given->rows[1] = 0; });
}

// CHECK: kernel 'plain'{{.*}}20 bytes of host memory are arguments
int main() {
  sycl::queue queue;
  auto *given = sycl::malloc_host<settings>(1, queue);
  *given = {sycl::malloc_shared<int>(1, queue), nullptr, 3, 0};
  for (int round = 0; round < 300; ++round) {
    launch(queue, given);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return *given->out != 3;
}
