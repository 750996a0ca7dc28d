// FALX_DEVICE and ext::falx::selector: routes, and choices that do not depend on the order of devices.
#pragma once

#include "runtime/device.hpp"
#include "runtime/discovery/device_patterns.hpp"

namespace falx::runtime {

// One of uuid=PREFIX, pci=ADDRESS, name=SUBSTRING, freest and rank, or else routes such as cpu and cuda:0.
struct choice_step {
  enum class by : uint8_t { uuid, pci, name, freest, rank, route };

  by criterion;
  std::string text; // in lower case; a UUID without dashes
  pci_address address;
  std::vector<device_pattern> routes; // a device must match one

  bool operator==(const choice_step &) const = default;
};

// Steps are separated by commas, and each narrows what the one before left. A blank value has none. All
// routes together are the first step.
std::vector<choice_step> parse_device_choice(const char *origin, std::string_view value);

std::vector<device *> choose(const char *origin, const std::vector<choice_step> &steps,
                             std::vector<device *> candidates);

} // namespace falx::runtime
