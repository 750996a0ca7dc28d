// `falx trace` gives the ranges of launches, and its memory does not grow with the number of commands.
// RUN: falx++ %s -o %t
// RUN: export ONEAPI_DEVICE_SELECTOR=native_cpu:* FALX_SPECULATE=0
// RUN: falx trace -c %t 0 2>&1 | FileCheck %s
// CHECK: launch of kernel 'tiled' {{.*}}, global range 8x6, local range 4x2, offset 0x1, 32 bytes of local
// CHECK: launch of kernel 'scopes' {{.*}}, global range 15, local range 5{{$}}

// The larger run is sorted in several parts.
// RUN: python3 %S/inputs/peak_memory.py falx trace -v -h -d -s -t -o %t.log --chrome %t.json %t 20000 > %t.few
// RUN: python3 %S/inputs/peak_memory.py falx trace -v -h -d -s -t -o %t.log --chrome %t.json %t 120000 > %t.many
// RUN: test $(($(cat %t.many) - $(cat %t.few))) -lt 4096
// RUN: grep '; queue 1 on' %t.log | awk '$3 < last { exit 1 } { last = $3 } END { exit NR != 120002 }'
// RUN: grep -c '"name":"fill"' %t.json | grep -x 120000 && rm %t.json
// RUN: grep 'all others' %t.log && rm %t.log

// RUN: %mocks MOCK_CUDA=G,1,1,90 MOCK_HIP=G,2,2,90a MOCK_OPENCL=Platform=G,3,3,usable
// RUN: for each in opencl %if cuda %{ cuda %} %if amd %{ hip %}; do \
// RUN:   ONEAPI_DEVICE_SELECTOR=$each:0 falx trace -c %t 0 2>&1 | FileCheck %s || exit; done
#include <sycl/sycl.hpp>

int main(int, char **arguments) {
  sycl::queue queue(sycl::property::queue::in_order{});
  queue.submit([](sycl::handler &group) {
    const sycl::local_accessor<int> tile(8, group);
    group.parallel_for<class tiled>(sycl::nd_range<2>({8, 6}, {4, 2}, {0, 1}),
                                    [=](sycl::nd_item<2> at) { tile[at.get_local_linear_id()] = 0; });
  });
  queue.submit([](sycl::handler &group) {
    group.parallel_for_work_group<class scopes>(sycl::range(3), sycl::range(5), [](sycl::group<1>) {});
  });
  // With -v, each size has a row.
  constexpr int sizes = 5000;
  char *bytes = sycl::malloc_device<char>(sizes, queue);
  for (int count = std::stoi(arguments[1]); count > 0; --count) {
    queue.memset(bytes, 0, 1 + count % sizes);
    if (count % 100 == 0) queue.wait();
  }
  queue.wait();
  sycl::free(bytes, queue);
}
