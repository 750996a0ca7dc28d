// FALX_DEVICE and ext::falx::selector: choices that do not depend on the order in which drivers list devices.
#pragma once

#include "runtime/device.hpp"

namespace falx::runtime {

// One of uuid=PREFIX, pci=ADDRESS, name=SUBSTRING, freest and rank.
struct choice_step {
  enum class by : uint8_t { uuid, pci, name, freest, rank };

  by criterion;
  std::string text; // in lower case; a UUID without dashes
  pci_address address;

  bool operator==(const choice_step &) const = default;
};

// Steps are separated by commas, and each narrows what the one before left. A blank value has none.
std::vector<choice_step> parse_device_choice(const char *origin, std::string_view value);

std::vector<device *> choose(const char *origin, const std::vector<choice_step> &steps,
                             std::vector<device *> candidates);

} // namespace falx::runtime
