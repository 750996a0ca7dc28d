// OpenMP's pinning of the main thread does not shrink the CPU device or confine Falx's threads; taskset does.
//
// REQUIRES: processors-0-and-1
// RUN: export ONEAPI_DEVICE_SELECTOR=native_cpu:0
// RUN: falx++ -O0 -shared -fPIC %s -o %t.so
// RUN: expect() { local units=$1; shift; "$@" %t.so | FileCheck -DN=$units %s || exit; }
// CHECK: [[N]] units, and host tasks on [[N]] processors
//
// The library comes before the runtime, after it, or once the program has been pinned.
// RUN: clang++ -c -fopenmp %S/inputs/pinned_opener.cpp -o %t.llvm.o
// RUN: g++ -c -fopenmp %S/inputs/pinned_opener.cpp -o %t.gnu.o
// RUN: clang++ -fopenmp %t.llvm.o -Wl,--no-as-needed %t.so -o %t.llvm
// RUN: clang++ -fopenmp %t.llvm.o -o %t.llvm.late
// RUN: g++ %t.gnu.o -Wl,--no-as-needed %t.so %build/lib/libfalx.so -Wl,-rpath,%build/lib -lgomp -o %t.gnu
// RUN: g++ %t.gnu.o -lgomp -o %t.gnu.late
//
// RUN: for program in %t.llvm %t.llvm.late %t.gnu %t.gnu.late; do \
// RUN:   expect 2 taskset -c 0,1 env OMP_PROC_BIND=spread OMP_PLACES=threads OMP_NUM_THREADS=1 $program; \
// RUN:   expect 1 taskset -c 1 env OMP_PROC_BIND=true $program; \
// RUN: done
// RUN: expect 2 taskset -c 0,1 env KMP_AFFINITY=granularity=fine,compact %t.llvm.late
// RUN: expect 2 taskset -c 0,1 env OMP_PLACES={1} %t.llvm
// RUN: expect 2 taskset -c 0,1 env GOMP_CPU_AFFINITY=0 %t.gnu
#include <sycl/sycl.hpp>

#include <sched.h>

extern "C" void describe_device() {
  sycl::queue queue;
  cpu_set_t mask;
  queue
      .submit(
          [&](sycl::handler &group) { group.host_task([&] { sched_getaffinity(0, sizeof mask, &mask); }); })
      .wait();
  std::printf("%u units, and host tasks on %d processors\n",
              queue.get_device().get_info<sycl::info::device::max_compute_units>(), CPU_COUNT(&mask));
}
