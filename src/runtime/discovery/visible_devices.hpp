// The devices that this process sees.
#pragma once

#include "runtime/device.hpp"

namespace falx::runtime {

struct platform {
  std::vector<device *> devices; // never empty
};

struct visible_devices {
  std::deque<platform> platforms;
  std::vector<std::string> absences; // why other devices are not among them

  platform &platform_of(const device &member);
};

// Found on the first call. Throws if a selector variable is malformed.
visible_devices &discover();

} // namespace falx::runtime
