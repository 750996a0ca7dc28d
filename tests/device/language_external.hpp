// Functions that are defined in one file and called from kernels in another.
#pragma once

#include <sycl/sycl.hpp>

SYCL_EXTERNAL size_t neighbours_square(sycl::nd_item<1> item);
SYCL_EXTERNAL size_t square(size_t value);

inline constexpr sycl::specialization_id<int> offset_constant(10);
SYCL_EXTERNAL int external_offset(sycl::kernel_handler kernel);

// Each constructor and destructor appends a digit. The virtual table is in the other file.
struct tally {
  SYCL_EXTERNAL explicit tally(int *digits);
  SYCL_EXTERNAL virtual ~tally();
  int *digits;
};
struct empty_tally : tally {
  using tally::tally;
  SYCL_EXTERNAL ~empty_tally() override;
};
struct scaled_tally final : empty_tally {
  scaled_tally(int *digits, int step) : empty_tally(digits) { *digits = 10 * *digits + step - 2; }
};
