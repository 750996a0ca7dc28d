// What the tests of throws and of the device heap share.
#pragma once

#include <sycl/sycl.hpp>

#include <string>

// In failures.cpp. It throws for a null pointer.
SYCL_EXTERNAL int take_from_other_file(int *allocated);

// The text of the error that the queue's wait throws, if that has the code.
inline std::string failure_of(sycl::queue &queue, sycl::errc code = sycl::errc::runtime) try {
  queue.wait();
  return "no failure";
} catch (const sycl::exception &problem) {
  return problem.code() == code ? problem.what() : "another code";
}
