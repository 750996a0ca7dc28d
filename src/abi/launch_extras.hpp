// What kernels on OpenCL and AMD devices get besides their argument block.
#pragma once

#include <falx/output_window.hpp>

namespace falx {

// All that printf changes or reads with atomics.
struct message_counters {
  uint32_t used;
  output_window window;
};

// Where kernels leave their printf calls for the host to format, and say that they have failed.
// A record is its length in words, which is written last, the format, and then each argument. A string, be it
// the format or an argument of %s, ends with a zero byte and is padded to whole words.
struct message_buffer {
  static constexpr uint32_t capacity = (1 << 20) / sizeof(uint64_t);
  uint32_t used; // words that are reserved
  uint32_t failed;
  uint64_t words[2 * capacity]; // a record starts within the capacity, and is no longer than that
  output_window window;
  // With a fixed window, these may replace `used` and `window`. They are in device memory, as many GPUs have
  // no atomics on the host's. `used` then only shows a loss.
  message_counters *on_device;
};

// The host knows the record of a failed assertion by this format.
inline constexpr char assertion_format[] = "%s:%u: %s: Assertion `%s' failed.\n";

// Directly after the argument block.
struct launch_extras {
  message_buffer *messages;
  const void *constants;
  uint64_t local_bytes; // in all
};

// Whether this letter ends a conversion of printf.
constexpr bool ends_conversion(char letter) {
  for (const char *each = "diouxXfFeEgGaAcspn%"; *each; ++each)
    if (*each == letter) return true;
  return false;
}

} // namespace falx
