// REQUIRES: amd
// UNSUPPORTED: real-hip
// RUN: rm -rf %t && mkdir -p %t/rocm/lib %t/other && falx++ %s -o %t/program
// RUN: %mocks MOCK_HIP=Card,1,1,1100 ONEAPI_DEVICE_SELECTOR=hip:0
//
// Objects that are older than HIP's own outlive it, and the mock aborts at a call that comes so late.
// RUN: for release in 5 6 7; do MOCK_HIP_RELEASE=$release %t/program 2>&1 | FileCheck -DRELEASE=$release %s; done
// CHECK-NOT: {{.}}
// CHECK: {{^}}HIP [[RELEASE]].{{[0-9]}}
// CHECK-NEXT: the buffer has left 5
// CHECK-NOT: {{.}}
//
// The name without a release is the last choice.
// RUN: echo junk > %t/other/libamdhip64.so
// RUN: LD_LIBRARY_PATH=%t/other:$LD_LIBRARY_PATH %t/program | FileCheck -DRELEASE=6 %s
//
// The release that the program has already comes before a newer one.
// RUN: echo junk > %t/other/libamdhip64.so.7
// RUN: LD_PRELOAD=libamdhip64.so.6 LD_LIBRARY_PATH=%t/other:$LD_LIBRARY_PATH %t/program | FileCheck -DRELEASE=6 %s
//
// ROCm's folder need not be on the loader's path.
// RUN: ln -s %build/tests/drivers/mock/{libamdhip64.so.6,libmock_faults.so} %t/rocm/lib
// RUN: LD_LIBRARY_PATH= ROCM_PATH=%t/rocm %t/program | FileCheck -DRELEASE=6 %s
// RUN: echo junk > %t/rocm/lib/libamdhip64.so.7
// RUN: LD_LIBRARY_PATH= ROCM_PATH=%t/rocm not falx doctor | grep 'rocm/lib/libamdhip64.so.7 cannot be loaded'
#include <sycl/sycl.hpp>

#include <cstdio>

namespace {

struct application {
  ~application() {
    if (!queue) return;
    queue->wait();
    for (void *each : memory) sycl::free(each, *queue);
    buffer.reset();
    std::printf("the buffer has left %d\n", value);
  }

  int value = 0;
  std::optional<sycl::queue> queue;
  std::optional<sycl::buffer<int>> buffer;
  std::vector<void *> memory;
} app; // NOLINT(bugprone-throwing-static-initialization)

} // namespace

int main() {
  sycl::queue &queue = app.queue.emplace();
  // No kernel here requires waves of 64.
  if (queue.get_device().get_info<sycl::info::device::sub_group_sizes>() != std::vector<size_t>{32}) return 1;
  std::puts(queue.get_device().get_info<sycl::info::device::driver_version>().c_str());
  for (const auto kind : {sycl::usm::alloc::device, sycl::usm::alloc::host, sycl::usm::alloc::shared})
    app.memory.push_back(sycl::malloc(64, queue, kind));
  sycl::buffer<int> &buffer = app.buffer.emplace(&app.value, 1);
  queue.submit([&](sycl::handler &group) { group.fill(buffer.get_access(group), 5); });
  queue.single_task([] {});
}
