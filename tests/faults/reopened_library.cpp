// A library that is closed with work in flight can be opened again, and its device variables start afresh.
// Its kernels are not loaded again, wherever it lands.
//
// RUN: falx++ -O0 -shared -fPIC %s -o %t.so
// RUN: clang++ -O0 %S/inputs/reopener.cpp -o %t && %t %t.so | FileCheck %s
// RUN: export ONEAPI_DEVICE_SELECTOR=native_cpu:0 FALX_CACHE_DIR=%t.cache FALX_TIER=full FALX_SPECIALIZE=0
// RUN: rm -rf %t.cache && FALX_SPECULATE=0 FALX_TRACE=kernels %t %t.so 2>&1 | grep -c 'for any launch' | FileCheck %s --check-prefix=LOADS
// CHECK: 6 6 6 6 6 6
// LOADS: {{^1$}}
#include <sycl/sycl.hpp>

namespace {

sycl::ext::oneapi::experimental::device_global<int> total;
sycl::queue queue(sycl::property::queue::in_order{});

} // namespace

extern "C" int count_to_six() {
  int *result = sycl::malloc_shared<int>(1, queue);
  const auto add = [=] { *result = total.get() += 3; };
  queue.single_task(add);
  queue.single_task(add).wait();
  const int counted = *result;
  queue.single_task(add);
  return counted;
}
