// A library that is closed with work in flight can be opened again, and its device variables start afresh.
//
// RUN: falx++ -O0 -shared -fPIC %s -o %t.so
// RUN: clang++ -O0 %S/inputs/reopener.cpp -o %t && %t %t.so | FileCheck %s
// CHECK: 6 6 6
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
