#include <sycl/sycl.hpp>

void launch(sycl::queue &queue, unsigned *out, const unsigned *in, unsigned dividend, unsigned divisor) {
  queue.parallel_for(1000, [=](size_t i) {
    if (in[i] > 0) out[i] = in[dividend / divisor];
  });
}
