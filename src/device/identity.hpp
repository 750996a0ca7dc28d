// What tells one physical device from another.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace falx {

using uuid = std::array<unsigned char, 16>;

struct pci_address {
  std::optional<uint32_t> domain; // some drivers leave it out
  uint32_t bus = 0;
  uint32_t device = 0;
  uint32_t function = 0;

  // Equal, but for a domain that one of them lacks.
  bool matches(const pci_address &other) const;
  bool operator==(const pci_address &) const = default;
};

// Nothing for the placeholders that drivers give when a card has no UUID.
std::optional<uuid> unless_placeholder(const uuid &given);

// "1a2b3c4d-0000-1111-2222-333344445555"
std::string spell(const uuid &id);
// "0000:3b:00.0"
std::string spell(const pci_address &address);
// Reads [DOMAIN:]BUS:DEVICE[.FUNCTION], in hexadecimal.
std::optional<pci_address> parse_pci_address(std::string_view text);

} // namespace falx
