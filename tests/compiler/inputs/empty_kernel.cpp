// Launches a kernel and checks nothing, so a mock driver can run it.
#include <sycl/sycl.hpp>

int main() {
  sycl::queue().single_task([] {}).wait();
}
