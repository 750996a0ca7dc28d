// What `falx selftest` runs on a device. Each compares its results with the host's, and throws if they
// differ.
#pragma once

#include <span>
#include <string>

namespace falx::tools::selftest {

struct outcome {
  std::string skipped; // the reason, if the device lacks what it needs
  double figure = 0;   // a benchmark's, in its unit
};

struct check {
  const char *name;
  outcome (*run)();           // on the default device
  const char *unit = nullptr; // only a benchmark has one
};

std::span<const check> all_checks();
std::span<const check> all_benchmarks();
// Of the default device, or why there is none.
std::string driver_version();

} // namespace falx::tools::selftest
