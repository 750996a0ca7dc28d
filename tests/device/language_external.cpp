#include "language_external.hpp"

// Calls back into the kernel's own file.
size_t neighbours_square(sycl::nd_item<1> item) {
  return square(sycl::permute_group_by_xor(item.get_sub_group(), item.get_global_id(0), 1));
}

int host_only(int value) { return value; } // not SYCL_EXTERNAL here

int external_offset(sycl::kernel_handler kernel) {
  return kernel.get_specialization_constant<offset_constant>();
}

tally::tally(int *digits) : digits(digits) { *digits = 10 * *digits + 2; }
tally::~tally() { *digits = 10 * *digits + 1; }
empty_tally::~empty_tally() = default;
