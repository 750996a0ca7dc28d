// What serves a kernel's first launch on the CPU.
//
// RUN: rm -rf %t && mkdir -p %t/lib/falx-2 && cd %t && falx++ -c %s -o app.o && falx++ app.o -o app
// RUN: export ONEAPI_DEVICE_SELECTOR=native_cpu:0 FALX_TRACE=kernels
//
// A short kernel starts in quick code. One whose work-groups may run for any time does not.
// RUN: FALX_CACHE_DIR=%t/cold ./app 2> trace
// RUN: FileCheck %s --check-prefix=COLD --implicit-check-not='{{looping.*quick}}' < trace
// COLD: kernel 'brief' {{.*}}; quick code; vectorised
//
// RUN: FALX_CACHE_DIR=%t/full FALX_TIER=' Full' ./app 2> trace && not grep quick trace
// RUN: FALX_CACHE_DIR=%t/full FALX_TIER=fast not --crash ./app 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: FALX_TIER is 'fast'. Set it to auto, quick, full or debug.
//
// Code that was compiled ahead of time serves, though the generator is there.
// RUN: falx++ -fsycl-targets=native_cpu app.o -o ahead
// RUN: FALX_CACHE_DIR=%t/stored FALX_SPECIALIZE=0 ./ahead 2> trace
// RUN: FileCheck %s --check-prefix=AHEAD --implicit-check-not='compiled, as' < trace
// AHEAD: kernel 'brief' {{.*}} compiled ahead of time
//
// So does what falx warm has left.
// RUN: FALX_CACHE_DIR=%t/warm falx warm app | FileCheck %s --check-prefix=WARMED
// WARMED: native_cpu:0 ({{.*}}): 2 of 3 kernels are in the cache. The device cannot run 1.
// RUN: FALX_CACHE_DIR=%t/warm FALX_SPECIALIZE=0 ./app 2> trace && not grep compiled trace
//
// A long wait says what it is for, on a terminal alone. This generator starts once that has been said.
// RUN: cp %build/lib/libfalx.so.2 lib && unset FALX_TRACE && export LD_LIBRARY_PATH=%t/lib
// RUN: printf '#!/bin/sh\nuntil grep -q falx: %t/terminal; do sleep 0.2; done\n' > lib/falx-2/falx-codegen
// RUN: echo 'exec %build/lib/falx-2/falx-codegen --serve' >> lib/falx-2/falx-codegen
// RUN: chmod +x lib/falx-2/falx-codegen && touch terminal && export FALX_COMPILE_TIMEOUT=60
// RUN: FALX_CACHE_DIR=%t/quiet ./app 2> file & \
// RUN:   FALX_CACHE_DIR=%t/slow socat -u EXEC:./app,pty,stderr - > terminal; wait $!
// RUN: FileCheck %s --check-prefix=SLOW < terminal && test ! -s file
// SLOW: falx: compiling kernel 'brief' (first_run.cpp:{{[0-9]+}}) for native_cpu:0.
#include <sycl/sycl.hpp>

#include <algorithm>

class brief;
class looping;

int main(int count, char **) {
  sycl::queue queue(sycl::property::queue::in_order{});
  constexpr size_t size = 4096;
  int *values = sycl::malloc_shared<int>(size, queue);
  queue.parallel_for<brief>(size, [=](size_t i) { values[i] = 1; });
  queue.parallel_for<looping>(size, [=](size_t i) {
    for (int round = 0; round <= count; ++round) values[i] *= 3;
  });
  if (count > 1)
    queue.parallel_for(sycl::nd_range<1>(size, size),
                       [=](sycl::nd_item<1>) [[sycl::reqd_work_group_size(1 << 20)]] { values[0] = 0; });
  queue.wait();
  return std::count(values, values + size, 9) == size ? 0 : 1;
}
