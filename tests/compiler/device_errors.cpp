// What no device can run is a compile error at its line, but only where a kernel reaches it.
// RUN: not falx++ -c %s -o %t 2>&1 | FileCheck --implicit-check-not=error: %s
// RUN: not falx++ -O2 -g -c %s -o %t 2>&1 | FileCheck --implicit-check-not=error: %s
#include <sycl/sycl.hpp>

int counter = 0;
int elsewhere(int n);
SYCL_EXTERNAL int promised(int n);

struct shape {
  virtual ~shape() = default;
  virtual int corners() const = 0;
};
std::ostream &operator<<(std::ostream &out, const shape &figure) { return out << figure.corners(); }

int factorial(int n) {
  if (n <= 1) return 1;
  // CHECK-DAG: errors.cpp:[[@LINE+2]]:{{.*}}error: device code uses the variable 'counter'
  // CHECK-DAG: in 'choose(int)' at device_errors.cpp:[[@LINE+3]]
  return counter * factorial(n - 1);
}
int choose(int n) { return factorial(n) / 2; }
long double host_only(int n) { return n ? counter : throw std::runtime_error("zero"); }

void launch(sycl::queue &queue, int *out, const shape *figure, int (*pointer)(int)) {
  // CHECK-DAG: in kernel 'path' at device_errors.cpp:[[@LINE+1]]
  queue.single_task<class path>([=] { *out = choose(*out); });
  queue.single_task([=] {
    // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}}error: device code uses 'long double'
    *out = static_cast<int>(*out * 0.1L);
    // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}}error: device code uses the variable 'counter'
    *out += counter;
    *out += figure->corners();
    *out += pointer(1);
    // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}}error: device code {{.*}}In place of typeid
    *out += *typeid(*figure).name();
    // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}}error: device code calls 'elsewhere(int)'{{.*}}SYCL_EXTERNAL
    *out += elsewhere(promised(1));
    // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}}error: device code has inline assembly
    asm volatile("nop");
  });
  queue.single_task([=] {
    // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}}error: device code writes to std::cout{{.*}}printf, or a sycl::stream
    std::cout << "the value " << *out //
              << '\n'
              << std::hex << std::flush;
    // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}}error: device code writes to std::cerr
    std::cerr << *figure;
    // CHECK-DAG: errors.cpp:[[@LINE+1]]:{{.*}}error: device code writes to std::clog
    std::clog.put('x');
  });
  queue.single_task([=] { *new (out) int = __falx_on_device() ? 1 : static_cast<int>(host_only(*out)); });
}
