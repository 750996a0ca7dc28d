#include <sycl/sycl.hpp>

struct pair {
  int low, high;
};

SYCL_EXTERNAL int sum_of(pair both) { return both.low + both.high; }
