// Inputs, memory and comparisons for the kernels of `falx selftest`.
#pragma once

#include "device/error.hpp"

#include <sycl/sycl.hpp>

namespace falx::tools::selftest {

inline sycl::queue make_queue() {
  const auto rethrow = [](const sycl::exception_list &errors) { std::rethrow_exception(*errors.begin()); };
  return sycl::queue(rethrow, sycl::property::queue::in_order{});
}

// Well-mixed bits, the same on the host and on a device.
inline uint64_t bits_of(uint64_t index) {
  const uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15;
  return (bits ^ bits >> 31) * 0xBF58476D1CE4E5B9;
}

// USM that starts as zeros.
template <class T> class device_array {
public:
  device_array(const sycl::queue &queue, size_t count, sycl::usm::alloc kind = sycl::usm::alloc::device)
      : queue_(queue), count_(count), data_(sycl::malloc<T>(count, queue, kind)) {
    if (!data_) throw std::runtime_error(concat("there is no room for ", count * sizeof(T), " bytes"));
    queue_.memset(data_, 0, count * sizeof(T));
  }
  device_array(const device_array &) = delete;
  device_array &operator=(const device_array &) = delete;
  // A failed check's process ends, and must not wait for its device first.
  ~device_array() {
    if (std::uncaught_exceptions() == 0) sycl::free(data_, queue_);
  }

  T *get() const { return data_; }

  std::vector<T> to_host() {
    std::vector<T> values(count_);
    queue_.copy(data_, values.data(), count_);
    queue_.wait_and_throw();
    return values;
  }

private:
  sycl::queue queue_;
  size_t count_;
  T *data_;
};

// `expected` gives each element from its index. The tolerance is relative, and for floating point only.
template <class T, class Expected>
void expect(const std::string &what, const std::vector<T> &values, Expected expected, double tolerance = 0) {
  for (size_t index = 0; index < values.size(); ++index) {
    const T actual = values[index];
    const auto right = static_cast<T>(expected(index));
    bool agrees = actual == right;
    if constexpr (std::is_floating_point_v<T>)
      agrees = std::abs(actual - right) <= tolerance * std::abs(right);
    if (agrees) continue;
    std::ostringstream text;
    text.precision(std::numeric_limits<T>::max_digits10);
    text << +actual << ", not " << +right;
    throw std::runtime_error("wrong result in " + what + ": element " + std::to_string(index) + " of " +
                             std::to_string(values.size()) + " is " + text.str());
  }
}

} // namespace falx::tools::selftest
