module;
#include <sycl/queue.hpp>
#include <sycl/usm.hpp>
export module kernels;
import factor;

// Its kernel is compiled in each file that uses it.
export template <class T> T scale_on_device(T value) {
  sycl::queue queue;
  T *result = sycl::malloc_shared<T>(1, queue);
  queue.single_task([=] { *result = value * factor; }).wait();
  value = *result;
  sycl::free(result, queue);
  return value;
}

export int scale_twice(int value) { return scale_on_device(scale_on_device(value)); }
