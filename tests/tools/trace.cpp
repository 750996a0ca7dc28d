// `falx trace`, the logs that variables ask for, `falx cache` and `falx dump`.
// RUN: falx++ %s -o %t && rm -rf %t.cache
// RUN: export ONEAPI_DEVICE_SELECTOR=native_cpu:* FALX_CACHE_DIR=%t.cache FALX_SPECULATE=0 FALX_TIER=full
// RUN: falx trace -v -h -d -s -t %t 2>&1 | FileCheck %s
// CHECK: Host time
// CHECK: {{ 4 .*}} cpu.launch
// CHECK: Device time
// CHECK-DAG: {{ 3 .*}} kernel 'twice' (trace.cpp:{{[0-9]+}}), range 1000
// CHECK-DAG: {{ 1 .*}} fill, 4000 bytes
// CHECK-DAG: {{ 1 .*}} host task
// CHECK: kernel 'twice' {{.*}}: compiled, as the cache had no such code; {{.*}}vectorised, {{[0-9]+}} work-items
// CHECK: execute us
// CHECK: Timeline
// CHECK: fill, 4000 bytes; queue 1 on native_cpu:0
// CHECK-NOT: Not seen to finish

// RUN: falx trace --chrome %t.json -- %t
// RUN: jq -r '.traceEvents[] | [.ph, .cat, .args.name // .name] | join(" ")' %t.json | FileCheck --check-prefix=CHROME %s
// CHROME-DAG: M  queue 1 on native_cpu:0
// CHROME-DAG: X build kernel 'twice'
// CHROME-DAG: X call cpu.launch
// CHROME-DAG: X kernel kernel 'twice'
// CHROME-DAG: s dependency
// CHROME-DAG: f dependency

// The status passes through, and the report covers a crash.
// RUN: falx trace -c -d -o %t.log %t -h || echo "status $?" >> %t.log
// RUN: FileCheck --check-prefix=CRASH %s < %t.log
// CRASH: falx: launch of kernel 'twice' {{.*}} on native_cpu:0, global range 1000{{$}}
// CRASH: falx: launch of kernel 'last' {{.*}} on native_cpu:0, a single task{{$}}
// CRASH: falx: cpu.launch("kernel 'last' {{.*}}) -> ok [{{[0-9]+}} ns]
// CRASH: kernel 'twice' {{.*}}: found in the cache
// CRASH: Not seen to finish
// CRASH-NEXT: kernel 'last'
// CRASH: status 13{{[0-9]}}
// RUN: not --crash %t -h 2>&1 | grep "^falx: kernel 'last' (trace.cpp:[0-9]*) has trapped"
// RUN: not falx trace -o %t.none/log %t 2>&1 | grep "cannot write to"
// RUN: not falx trace %t.none 2>&1 | grep "cannot start"

// RUN: env SYCL_PI_TRACE=1 %t 2>&1 | FileCheck --check-prefix=DEVICES --implicit-check-not=cpu.launch %s
// DEVICES: back end native_cpu has
// DEVICES: selected native_cpu:0 {{.*}} with the score 300, by the default selector
// RUN: env SYCL_UR_TRACE=2 %t 2>&1 | grep cpu.launch | count 4
// RUN: env "FALX_TRACE= Kernels, nonsense" %t 2>&1 | FileCheck --check-prefix=KERNELS %s
// KERNELS: 'nonsense' is none of
// KERNELS: kernel 'last' {{.*}} not vectorised, as it is a single task

// RUN: falx cache list | grep falx_twice.cpu
// RUN: falx cache clear && falx cache list | grep "^0 kernels"
// RUN: falx dump %t | FileCheck --check-prefix=LIST %s
// LIST-DAG: twice (trace.cpp:{{[0-9]+}}): range<1>
// LIST-DAG: last (trace.cpp:{{[0-9]+}}): single_task
// RUN: falx dump %t IR --kernel twice | grep "define.*falx_twice"
// RUN: %if cuda %{ falx dump %t ptx --kernel twice | grep "entry falx_twice" %}

// On a GPU, the log has the driver's calls, and says why a buffer moves.
// RUN: %if cuda %{ %mocks MOCK_CUDA=G,1,1,90 ONEAPI_DEVICE_SELECTOR=cuda:*; \
// RUN:   falx trace -c -d %t 2>&1 | FileCheck --check-prefix=CUDA %s %}
// CUDA: cuLaunchKernelEx({{.*}}) -> CUDA_SUCCESS
// CUDA-DAG: buffer from cuda:0 to the host, 4000 bytes at offset 0: a host task needs them
// CUDA-DAG: buffer from the host to cuda:0, 4000 bytes at offset 0: kernel 'last'
// RUN: %if cuda %{ env NVTX_INJECTION64_PATH=libprofiler.so.1 %t | FileCheck --check-prefix=NVTX %s %}
// NVTX-COUNT-3: range kernel 'twice'
// NVTX-NEXT: end of range
#include <sycl/sycl.hpp>

int main(int argc, char **) {
  sycl::queue queue;
  sycl::buffer<int> values(1000);
  queue.submit([&](sycl::handler &group) { group.fill(values.get_access(group), 1); });
  for (int round = 0; round < 3; ++round)
    queue.submit([&](sycl::handler &group) {
      group.parallel_for<class twice>(1000, [each = values.get_access(group)](int i) { each[i] *= 2; });
    });
  queue.submit([&](sycl::handler &group) {
    group.host_task([each = sycl::accessor(values, group, sycl::read_write_host_task)] { each[0] = 0; });
  });
  queue.wait();
  sycl::host_accessor(values).begin()[1] = 0;
  queue.submit([&](sycl::handler &group) {
    group.single_task<class last>([each = values.get_access(group), argc] {
      if (each[0] + argc > 1) std::abort();
    });
  });
  queue.wait();
}
