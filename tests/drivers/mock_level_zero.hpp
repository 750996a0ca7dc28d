// A mock of Level Zero's loader and driver, written against the real header. It ends the process where a call
// breaks the specification's rules.
//
// MOCK_LEVEL_ZERO lists its GPUs, as mock_devices.hpp says. The detail "old" makes it a driver of
// version 1.3, without lists that are in order or nested. "arc" and "max" make it Intel's, with sub-groups
// and matrix engines. With MOCK_LEVEL_ZERO_RUNS=1, the first OpenCL device runs the kernels.
#pragma once

#include "mock_faults.hpp"

#pragma GCC visibility push(default)
#include <level_zero/zes_api.h>
#pragma GCC visibility pop

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <string>
#include <vector>

#define MOCK_MAY_FAIL()                                                                                      \
  if (mock::is_to_fail(__func__)) return ZE_RESULT_ERROR_UNKNOWN

namespace mock::level_zero {

inline void require(bool holds, const char *rule) {
  if (holds) return;
  std::fprintf(stderr, "mock Level Zero: %s\n", rule);
  std::abort();
}

inline constexpr uint32_t timestamp_bits = 36;
bool is_old();
uint64_t ticks_now();
// The bytes from there to the end of its allocation. Zero for other memory.
size_t allocated_from(const void *memory);

// A kernel with what has been set for its next launch.
struct kernel_state {
  struct argument {
    std::string bytes;
    bool is_local = false;
  };
  struct code;

  std::shared_ptr<code> shared;
  std::array<size_t, 3> group{};
  std::vector<argument> arguments;
  bool follows_pointers = false;
};

// Returns once it has ended.
void run(const kernel_state &kernel, const ze_group_count_t &groups);

} // namespace mock::level_zero

struct _ze_kernel_handle_t : mock::level_zero::kernel_state {};
