// Works out which of the drivers' list entries are the same physical device. Names never decide.
#pragma once

#include "device/facts.hpp"

#include <vector>

namespace falx::runtime {

struct listing {
  const device_facts *facts;
  unsigned platform; // among its back end's
  unsigned position; // within that platform
};

// For each entry, the index of the first entry that is the same device.
std::vector<size_t> merge(const std::vector<listing> &entries);

} // namespace falx::runtime
