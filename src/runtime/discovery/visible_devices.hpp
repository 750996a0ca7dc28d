// The devices that this process sees.
#pragma once

#include "runtime/discovery/inventory.hpp"

namespace falx::runtime {

struct platform {
  std::vector<device *> devices; // never empty
};

struct visible_devices {
  platform &platform_of(const device &member);
  // Why there are no other devices, a line each. This loads the back ends that were of no use before.
  std::vector<std::string> absences() const;

  selection chosen;
  inventory found;
  std::deque<platform> platforms;
};

// Found on the first call. Throws if a selector variable is malformed.
visible_devices &discover();

} // namespace falx::runtime
