// The code generator is invisible to a program that manages its own children, and outlives the thread that
// first needed it.
//
// RUN: falx++ -O0 %s -o %t
// RUN: export ONEAPI_DEVICE_SELECTOR=native_cpu:0 FALX_CACHE_DIR=/dev/null
// RUN: %t handler | FileCheck -DSEEN='1 children, 0 signals' %s
// RUN: %t ignore | FileCheck -DSEEN='0 children, 0 signals' %s
// RUN: %t adopt | FileCheck -DSEEN='1 children, 0 signals' %s
// CHECK: total 3, [[SEEN]]
#include <sycl/sycl.hpp>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace {

volatile std::sig_atomic_t signals = 0;

} // namespace

int main(int, char **arguments) {
  alarm(120);
  const std::string way = arguments[1];
  if (way == "handler") std::signal(SIGCHLD, [](int) { signals = signals + 1; });
  if (way == "ignore") std::signal(SIGCHLD, SIG_IGN);
  if (way == "adopt") prctl(PR_SET_CHILD_SUBREAPER, 1);

  sycl::queue queue;
  int *total = sycl::malloc_shared<int>(1, queue);
  std::thread([&] { queue.single_task([=] { *total = 1; }).wait(); }).join();
  queue.single_task([=] { *total += 2; }).wait();
  const int seen = signals;

  if (fork() == 0) _exit(0);
  int children = 0;
  while (wait(nullptr) > 0) ++children;
  std::printf("total %d, %d children, %d signals\n", *total, children, seen);
}
