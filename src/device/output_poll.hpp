// The host's side of falx/output_window.hpp: a thread that empties full windows while their kernels run.
#pragma once

#include "device/facts.hpp"

#include <falx/output_window.hpp>

#include <functional>

namespace falx {

// Whether a running kernel sees what the host writes to host memory. OpenCL and Level Zero promise it only
// with atomics.
inline bool sees_host_writes(const device_facts &facts) {
  return !compiles_spirv(facts.backend) || facts.type == device_type::cpu || facts.host_atomics;
}

// Lives from before a launch until the kernel has ended.
class output_poll {
public:
  // `empty_if_full` returns whether it moved the window. Without a thread to call it, the window is fixed.
  output_poll(output_window &window, std::function<bool()> empty_if_full);
  output_poll(const output_poll &) = delete;
  output_poll &operator=(const output_poll &) = delete;
  // Waits for a call that is under way.
  ~output_poll();

private:
  std::function<bool()> empty_if_full_;
};

// Says that a fixed window has overflowed.
void report_dropped_output(const char *remedy);

} // namespace falx
