// The machine's physical devices, the routes to each, and which of those a program sees.
#pragma once

#include "runtime/discovery/selection.hpp"

#include <deque>
#include <map>

namespace falx::runtime {

struct inventory_route {
  std::unique_ptr<device> target; // a repeat has the number of the route that it repeats
  unsigned platform = 0;          // among its back end's
  unsigned position = 0;          // within that platform
  bool repeat = false;            // its back end has listed this device before
  std::vector<device *> shown;    // the device, its sub-devices, or nothing
  std::string hidden_reason;      // if nothing
};

struct physical_device {
  std::vector<inventory_route *> routes; // best first
};

struct inventory {
  // Every route that a program does not see, and every finding of a back end, as a line each.
  std::vector<std::string> absences() const;

  std::deque<inventory_route> routes; // by back end, and then by number
  std::vector<physical_device> devices;
  std::map<backend_kind, std::vector<finding>> findings;
};

// Whether programs load the back end, unless the selection excludes it.
bool is_loaded(const selection &chosen, backend_kind backend);

// Loads those of the `wanted` back ends that the selection does not exclude.
inventory take_inventory(const selection &chosen, const std::vector<backend_kind> &wanted);
// For surveys that are at hand.
inventory take_inventory(const selection &chosen, const std::vector<const survey *> &surveys);

} // namespace falx::runtime
