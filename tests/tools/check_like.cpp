// Under `falx check --like`, the CPU has another device's type, limits, aspects and sub-group size.
// RUN: falx++ %s -o %t
// RUN: falx check --like H100 -- %t 2>&1 | FileCheck --check-prefix=H100 %s
// H100: gpu 1, lanes 32
// H100-NEXT: 2048: nd_range error: {{.*}}limit of 1024 on native_cpu:0 (NVIDIA H100, on the CPU)
// H100: falx check: no findings
// RUN: falx check --like intel_igpu -- %t 2>&1 | FileCheck --check-prefix=INTEL %s
// INTEL: gpu 1, lanes 16
// INTEL-NEXT: 1024: {{.*}}limit of 512
// INTEL: double: {{.*}}needs aspect::fp64
// RUN: env ONEAPI_DEVICE_SELECTOR=native_cpu:* falx info --json \
// RUN:   | jq '.devices[0].online[0] |= (.device_type = "gpu" | .max_work_group_size = 300 | .sub_group_sizes = ["8"])' > %t.json
// RUN: falx check --like %t.json -- %t 2>&1 | FileCheck --check-prefix=SAVED %s
// SAVED: gpu 1, lanes 8
// SAVED-NEXT: 1024: {{.*}}limit of 300
// RUN: not falx check --like h200x -- %t 2>&1 | FileCheck --check-prefix=UNKNOWN %s
// UNKNOWN: 'h200x' is neither a file nor one of h100, gfx1030, intel-igpu
// RUN: not falx check --like %s -- %t 2>&1 | FileCheck --check-prefix=DAMAGED %s
// DAMAGED: is not usable as the output of 'falx info --json'
#include <sycl/sycl.hpp>

#include <iostream>

template <class Label, class Launch> void attempt(Label label, Launch launch) {
  try {
    launch().wait();
  } catch (const sycl::exception &problem) {
    std::cout << label << ": " << problem.what() << '\n';
  }
}

int main() {
  sycl::queue queue;
  auto *out = sycl::malloc_shared<unsigned>(1, queue);
  queue
      .parallel_for(sycl::nd_range<1>(1, 1),
                    [=](sycl::nd_item<1> item) { *out = item.get_sub_group().get_max_local_range()[0]; })
      .wait();
  std::cout << "gpu " << queue.get_device().is_gpu() << ", lanes " << *out << '\n';
  for (const size_t size : {1024, 2048})
    attempt(size, [&] { return queue.parallel_for(sycl::nd_range<1>(size, size), [](sycl::nd_item<1>) {}); });
  attempt("double", [&] { return queue.single_task([=] { *out = static_cast<unsigned>(*out * 0.3); }); });
  sycl::free(out, queue);
}
