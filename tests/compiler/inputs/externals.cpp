// Three files in one: the program, what its kernel calls, and what that calls in turn. No host code calls
// either.
#include <sycl/sycl.hpp>

struct base {
  ~base();
  int *sum;
};
struct counter : base {
  SYCL_EXTERNAL explicit counter(int *to);
  SYCL_EXTERNAL ~counter();
};
SYCL_EXTERNAL int only_on_devices(int value);
extern "C" SYCL_EXTERNAL int in_c(int value);

#if defined(INNER)
#ifdef __SYCL_DEVICE_ONLY__
int only_on_devices(int value) { return 3 * value; }
#endif
#elif defined(IN_C)
int in_c(int value) { return value + 1000; }
#elif defined(OUTER)
base::~base() { *sum += 100; }
counter::counter(int *to) : base{to} { *to = only_on_devices(*to); }
counter::~counter() = default;
#else
int main() {
  sycl::queue queue;
  int *value = sycl::malloc_shared<int>(1, queue);
  *value = 4;
  queue
      .single_task([=] {
        const counter counted(value);
        *value = in_c(*value);
      })
      .wait();
  std::printf("result %d\n", *value);
}
#endif
