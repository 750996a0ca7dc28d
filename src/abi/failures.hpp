// How a work-item that cannot go on tells the host why.
#pragma once

#include <stdint.h> // NOLINT(modernize-deprecated-headers): the device library is freestanding

namespace falx {

// Of the constant_description whose value is a failure_channel. Only kernels that may fail have it.
inline constexpr uint64_t failure_channel_key = 1;

enum class failure_kind : uint32_t {
  plain,
  with_numbers, // each "%zu" in the text stands for one
  out_of_heap,  // the same
};

// In host memory, on which many GPUs have no atomics. Failures are numbered from 1, and one that occurs while
// another waits for the host is dropped.
struct failure_record {
  uint32_t written;   // the device sets it last
  uint32_t delivered; // only the host sets it
  uint64_t kernel;
  uint64_t numbers[2];
  failure_kind kind;
  char place[220]; // file:line, or empty
  char text[768];
};

struct failure_channel {
  uint32_t *claimed; // in device memory: the last number that a work-item has taken
  failure_record *record;
  uint64_t kernel; // means something only to the host
};

} // namespace falx
