// A kernel that cannot be called gets one error, at the program's line, and no notes from the headers.
// RUN: not falx++ -DWRONG -ferror-limit=0 -fno-caret-diagnostics -c %s -o %t 2>&1 | FileCheck --implicit-check-not=.hpp --implicit-check-not=error: %s
#include <sycl/sycl.hpp>

#ifdef WRONG
namespace oneapi = sycl::ext::oneapi::experimental;

// clang-format off
struct counter {
  // CHECK-DAG: kernels.cpp:[[@LINE+1]]:8: note: its operator() is here
  void operator()(sycl::id<1>) { ++calls; }
  int calls;
};
struct for_groups {
  void operator()(sycl::nd_item<2>) const {}
};
void function(sycl::id<1>);

void launch(sycl::queue &queue, int *out) {
  const sycl::nd_range<1> groups(8, 4);
  const auto sum = sycl::reduction(out, sycl::plus<>());
  // CHECK-DAG: kernels.cpp:[[@LINE+1]]:30: error: parallel_for over a sycl::nd_range<1> passes a sycl::nd_item<1>, but this kernel takes (sycl::id<1>). Give it the parameters (sycl::nd_item<1>), or launch it over a range
  queue.parallel_for(groups, [=](sycl::id<1>) {});
  // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}takes (sycl::nd_item<1>, sycl::kernel_handler). Give it the parameters (sycl::id<1>), or launch it over an nd_range
  queue.parallel_for(8, sycl::event(), [=](sycl::nd_item<1>, sycl::kernel_handler) {});
  // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: parallel_for over a sycl::range<2> passes a sycl::item<2> or sycl::id<2>, but this kernel takes (int, int).
  queue.parallel_for(sycl::range(2, 2), [=](int, int) {});
  // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}takes (sycl::id<1>). Give it the parameters (sycl::id<2>)
  queue.parallel_for(sycl::range(2, 2), [=](sycl::id<1>) {});
  // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}takes nothing. {{.*}}or launch it with single_task
  queue.parallel_for(8, [=] {});
  // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: single_task passes nothing, but this kernel takes (auto, auto). Remove the parameters
  queue.single_task([=](auto, auto) {});

  // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}with 1 reduction passes {{.*}}Give it the parameters (sycl::id<1>, auto &)
  queue.parallel_for(8, sum, [=](sycl::id<1>) {});
  // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}a reference to each reducer, but this kernel takes (sycl::nd_item<1>, auto &, auto). {{.*}}(sycl::nd_item<1>, auto &, auto &)
  queue.parallel_for(groups, sum, sum, [=](sycl::nd_item<1>, auto &, auto) {});
  // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}Put the kernel after the reductions
  queue.parallel_for(8, [=](sycl::id<1>, auto &) {}, sum);
  // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}that is no reduction. {{.*}}part of a sycl::nd_range
  queue.parallel_for(sycl::range(8), sycl::range(4), [=](sycl::nd_item<1>) {});

  // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: a kernel cannot be 'mutable'{{.*}}Remove 'mutable'
  queue.parallel_for(8, [=](auto) mutable { ++out; });
  // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: a kernel cannot be 'mutable'
  queue.parallel_for(groups, sum, [=](sycl::nd_item<1>, auto &) mutable {});
  // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: the operator() of the kernel 'counter' is not const{{.*}}Make it const
  queue.parallel_for(8, counter());
  // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}has the type 'void (sycl::id<1>)'. Pass a lambda that calls it
  queue.parallel_for(8, function);
  // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: {{.*}}takes (sycl::nd_item<2>). Give it the parameters (sycl::nd_item<1>)
  oneapi::nd_launch(queue, groups, for_groups());

  queue.submit([&](auto &group) {
    // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: a kernel cannot be 'mutable'
    group.single_task(oneapi::properties{oneapi::sub_group_size<32>}, [=]() mutable {});
    // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: parallel_for_work_group passes a sycl::group<1>, but
    group.parallel_for_work_group(sycl::range(2), [=](sycl::nd_item<1>) {});
    group.parallel_for_work_group(sycl::range(2), [=](sycl::group<1> own) {
      // CHECK-DAG: kernels.cpp:[[@LINE+1]]:{{.*}}error: parallel_for_work_item passes a sycl::h_item<1>, but
      own.parallel_for_work_item([&](sycl::id<1>) {});
    });
  });
}
// clang-format on
#endif
