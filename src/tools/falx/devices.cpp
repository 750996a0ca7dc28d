// falx devices: a table of the physical devices and their routes.
#include "device/error.hpp"
#include "tools/falx/commands.hpp"
#include "tools/falx/probe.hpp"
#include "tools/listing/terminal.hpp"

#include <iostream>
#include <utility>

namespace falx::tools {
namespace {

using row = std::array<std::string, 5>;

// Only a usable device can be chosen.
std::string stable_choice(const json &device) {
  if (std::ranges::none_of(device["routes"], [](const json &path) { return path["usable"].get<bool>(); }))
    return "-";
  for (const char *key : {"uuid", "pci"})
    if (!device[key].is_null()) return concat(key, '=', device[key].get<std::string>());
  return "-";
}

std::string status_of(const json &path) {
  const std::string reason = path["reason"].is_null() ? "" : one_line(path["reason"]);
  if (path["duplicate"]) return paint(colour::yellow, "duplicate") + ": " + reason;
  if (!path["usable"]) return paint(colour::red, "unusable") + ": " + reason;
  return path["visible"] ? paint(colour::green, "visible") : paint(colour::yellow, "hidden") + ": " + reason;
}

void print_table(const json &machine) {
  std::vector<row> rows = {{"DEVICE", "TYPE", "PCI", "ROUTE", "STATUS"}};
  for (const json &device : machine["devices"]) {
    row first = {one_line(device["name"]), device["type"], device["pci"].is_null() ? "-" : device["pci"]};
    for (const json &path : device["routes"]) {
      rows.push_back(std::exchange(first, {}));
      rows.back()[3] = path["selector"];
      rows.back()[4] = status_of(path);
    }
  }
  std::array<size_t, 4> widths{};
  for (const row &each : rows)
    for (size_t column = 0; column < widths.size(); ++column)
      widths[column] = std::max(widths[column], each[column].size());
  for (const row &each : rows) {
    std::string line;
    for (size_t column = 0; column < widths.size(); ++column)
      line += each[column] + std::string(widths[column] + 2 - each[column].size(), ' ');
    std::cout << (&each == rows.data() ? paint(colour::bold, line + each[4]) : line + each[4]) << '\n';
  }
}

} // namespace

int list_devices(const probe_options &options) {
  const json machine = probe_machine(options.patience);
  if (options.json) {
    std::cout << to_text(machine, 2) << '\n';
    return 0;
  }
  print_table(machine);
  std::cout << "\nONEAPI_DEVICE_SELECTOR=ROUTE selects a route.\n";
  for (const json &device : machine["devices"])
    if (const std::string choice = stable_choice(device); choice != "-")
      std::cout << "FALX_DEVICE=" << choice << " selects "
                << device["routes"][0]["selector"].get<std::string>() << " whatever its number.\n";
  for (const json &backend : machine["backends"])
    for (const json &each : backend["findings"])
      std::cout << backend["name"].get<std::string>() << ": " << one_line(each["message"]) << '\n';
  return 0;
}

} // namespace falx::tools
