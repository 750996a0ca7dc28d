// A program may close all its descriptors and open files under the same numbers, while kernels are compiled
// and loaded in the background. Its files stay its own, and Falx goes on working.
//
// RUN: falx++ -O0 %s -o %t
// RUN: rm -rf %t.dir && mkdir %t.dir && cd %t.dir
// RUN: export ONEAPI_DEVICE_SELECTOR=native_cpu:0 FALX_CACHE_DIR=%t.dir/cache
// RUN: %t | FileCheck %s
// RUN: FALX_TRACE=all FALX_TRACE_FILE=log %t | FileCheck %s
// RUN: grep -c cpu.launch log | FileCheck --check-prefix=LOG %s
// RUN: falx trace %t 2> report | FileCheck %s
// RUN: not grep 'cannot grow' report
// CHECK: total 15
// LOG: 5
#include <sycl/sycl.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace {

constexpr int first_file = 3, end_of_files = 16;

void reopen_all() {
  closefrom(first_file);
  for (int file = first_file; file < end_of_files; ++file)
    if (open(std::to_string(file).c_str(), O_RDWR | O_CREAT | O_TRUNC, 0600) != file) std::exit(1);
}

void check_all() {
  for (int file = first_file; file < end_of_files; ++file)
    if (struct stat status{}; write(file, "x", 1) != 1 || fstat(file, &status) != 0 || status.st_size != 1)
      std::exit(2);
}

template <int Amount> void add(sycl::queue &queue, int *total) {
  for (int round = 0; round < 20; ++round) {
    reopen_all();
    check_all();
  }
  reopen_all();
  queue.single_task([=] { *total += Amount; }).wait();
  check_all();
  if constexpr (Amount > 1) add<Amount - 1>(queue, total);
}

} // namespace

int main() {
  sycl::queue queue;
  int *total = sycl::malloc_shared<int>(1, queue);
  *total = 0;
  add<5>(queue, total);
  std::printf("total %d\n", *total);
}
