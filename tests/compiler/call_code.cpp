// A known target costs nothing, a closed set is inlined, and -Wpedantic names what SYCL does not allow.
// RUN: falx++ -Wpedantic -fsycl-targets=native_cpu %s -o %t 2>&1 | FileCheck --check-prefix=WARN --implicit-check-not=warning: %s
// RUN: falx dump %t ir --kernel=known --after=place-private-globals | FileCheck --check-prefix=KNOWN --implicit-check-not=__falx_fail --implicit-check-not=__falx_arguments --implicit-check-not=alloca %s
// RUN: falx dump %t ir --kernel=open --after=place-private-globals | FileCheck --check-prefix=OPEN --implicit-check-not=54321 %s
// RUN: env FALX_TRACE=kernels FALX_SPECIALIZE=0 FALX_CACHE_LIMIT=0 %t 2>&1 | FileCheck --check-prefix=RESULT %s
// RUN: falx++ -flto -fuse-ld=lld -fvirtual-function-elimination -fvisibility=hidden %s -o %t.lto
// RUN: env FALX_STACK_SIZE=1m %t.lto | FileCheck --check-prefix=DEEP %s
#include <sycl/sycl.hpp>

#include <memory>

struct shape {
  virtual int area(int side) const { return side * 1001; }
};
struct square : shape {
  int area(int side) const override { return side * 1002; }
};
struct pair_of_shapes : shape {
  int area(int side) const override { return first->area(side) + second->area(side); }
  const shape *first = nullptr, *second = nullptr;
};
struct unrelated {
  virtual int area(int side) const { return side * 54321; }
};

int scaled(int value) { return value * 1003; }
// WARN-DAG: call_code.cpp:[[@LINE+1]]:{{.*}}warning: device code calls through a function pointer, which is an extension of SYCL [-Wpedantic]
int apply(int (*function)(int), int value) { return function(value); }
// WARN-DAG: call_code.cpp:[[@LINE+1]]:{{.*}}warning: device code calls a virtual function
int area_of(const shape &figure, int side) { return figure.area(side); }
// WARN-DAG: call_code.cpp:[[@LINE+1]]:{{.*}}warning: device code calls 'climb(unsigned int)' recursively
unsigned climb(unsigned n) { return n == 0 ? 0 : (climb(n - 1) ^ n) & 1; }

int main() {
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(1, queue);
  *out = 1;
  // KNOWN: mul nsw i32 {{.*}}, 1003
  // KNOWN: mul nsw i32 {{.*}}, 1002
  queue.single_task<class known>([=] { *out = area_of(square(), apply(scaled, *out)); }).wait();

  const shape *figure = new (sycl::malloc_shared<pair_of_shapes>(1, queue)) square;
  [[maybe_unused]] const pair_of_shapes elsewhere;
  [[maybe_unused]] const unrelated other;
  // OPEN-DAG: mul nsw i32 {{.*}}, 1001
  // OPEN-DAG: mul nsw i32 {{.*}}, 1002
  queue.single_task<class open>([=] { *out = area_of(*figure, *out % 1000); }).wait();
  // RESULT: kernel 'open' {{.*}}ahead of time
  // RESULT: 6012
  std::cout << *out << '\n' << std::flush;

  try {
    queue
        .single_task([=] {
          // WARN-DAG: call_code.cpp:[[@LINE+1]]:{{.*}}warning: device code throws an exception
          if (*out == 0) throw 1;
          // WARN-DAG: call_code.cpp:[[@LINE+1]]:{{.*}}warning: device code uses the device heap
          *out = static_cast<int>(climb(*std::make_unique<int>(50'002))) + std::array{1, 2}.at(*out % 2);
        })
        .wait();
    // DEEP: deep 2
    std::cout << "deep " << *out << '\n';
  } catch (const sycl::exception &error) {
    // RESULT: overflows in 'climb(unsigned int)'
    std::cout << error.what() << '\n';
  }
}
