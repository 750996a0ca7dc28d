// The devices of a mock driver, from an environment variable: NAME,PCI_BUS,UUID_BYTE,DETAIL;...
// A UUID byte of 0 means none. The values "none", "crash" and "hang" give no devices, in those ways.
#pragma once

#include "os/file.hpp"

#include <unistd.h>

#include <csignal>
#include <sstream>
#include <vector>

namespace mock {

struct device {
  std::string name;
  int pci_bus = 0;
  int uuid_byte = 0;
  std::string detail;

  // Differs from device to device.
  size_t free_bytes() const { return size_t{1000} * 1024 * (pci_bus + 1); }
};

inline std::vector<device> parse_devices(const std::string &text) {
  if (text == "crash") std::raise(SIGSEGV);
  while (text == "hang") pause();
  std::vector<device> devices;
  std::istringstream list(text);
  char comma = 0;
  for (device next; std::getline(list, next.name, ',') &&
                    list >> next.pci_bus >> comma >> next.uuid_byte >> comma &&
                    std::getline(list, next.detail, ';');)
    devices.push_back(next);
  return devices;
}

// Applies a *_VISIBLE_DEVICES variable as vendors do: an invalid index ends the list.
inline std::vector<device> visible_among(const std::vector<device> &all, const char *variable) {
  const char *value = std::getenv(variable);
  if (!value) return all;
  std::vector<device> visible;
  std::istringstream list(value);
  for (size_t index = 0; list >> index && index < all.size(); list.ignore()) visible.push_back(all[index]);
  return visible;
}

} // namespace mock
