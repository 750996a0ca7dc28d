// The same algorithms with Thrust: nvcc -O3 -std=c++17 -arch=native bench/stdpar/thrust.cu
#include "problems.hpp"

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

struct thrust_library {
  template <class T> using array = thrust::device_vector<T>;

  template <class T> static std::vector<T> to_host(const array<T> &values) {
    std::vector<T> result(values.size());
    thrust::copy(values.begin(), values.end(), result.begin());
    return result;
  }
  template <class T> static void copy(const array<T> &from, array<T> &to) {
    thrust::copy(from.begin(), from.end(), to.begin());
    cudaDeviceSynchronize();
  }
  template <class T> static T reduce(const array<T> &values) {
    return thrust::reduce(values.begin(), values.end());
  }
  template <class T> static void scan(const array<T> &from, array<T> &to) {
    thrust::inclusive_scan(from.begin(), from.end(), to.begin());
  }
  template <class T, class... Order> static void sort(array<T> &values, Order... order) {
    thrust::sort(values.begin(), values.end(), order...);
  }
};

int main(int argc, char **argv) { bench::time_algorithms<thrust_library>(argc, argv); }
