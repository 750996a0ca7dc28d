// The fixture of the end-to-end suite: each test runs once on every device.
#pragma once

#include "support/throws.hpp"

#include <sycl/sycl.hpp>

#include <gtest/gtest.h>

#include <string>
#include <vector>

template <class T> using shared_vector = std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>>;

class on_device : public testing::TestWithParam<size_t> {
protected:
  template <class T> shared_vector<T> shared(size_t count, const T &value = T()) {
    return shared_vector<T>(count, value, typename shared_vector<T>::allocator_type(queue));
  }

  sycl::device device = sycl::device::get_devices()[GetParam()];
  sycl::queue queue{device};
};

// Whether its driver compiles the kernels, from SPIR-V.
inline bool takes_spirv(const sycl::device &device) {
  return device.get_backend() == sycl::backend::opencl ||
         device.get_backend() == sycl::backend::ext_oneapi_level_zero;
}

inline std::string device_suffix(const testing::TestParamInfo<size_t> &info) {
  return (sycl::device::get_devices()[info.param].is_gpu() ? "gpu" : "cpu") + std::to_string(info.param);
}

#define DEVICE_SUITE(name) DEVICE_SUITE_OF(name, on_device)
#define DEVICE_SUITE_OF(name, fixture)                                                                       \
  class name : public fixture {};                                                                            \
  INSTANTIATE_TEST_SUITE_P(, name, testing::Range<size_t>(0, sycl::device::get_devices().size()),            \
                           device_suffix)

// Whether `element(i)` is `expected(i)` for each i below `count`.
template <class Elements, class Expected>
testing::AssertionResult each_is(const Elements &elements, size_t count, Expected expected) {
  for (size_t i = 0; i < count; ++i)
    if (!(elements[i] == expected(i)))
      return testing::AssertionFailure()
             << "element " << i << " is " << elements[i] << ", not " << expected(i);
  return testing::AssertionSuccess();
}
