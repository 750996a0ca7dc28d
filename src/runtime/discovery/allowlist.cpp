#include "runtime/discovery/allowlist.hpp"

#include "device/error.hpp"

#include <algorithm>
#include <charconv>
#include <set>

namespace falx::runtime {
namespace {

// In the order of text_condition::field.
constexpr std::string_view text_keys[] = {"devicename", "platformname", "driverversion", "platformversion"};

// Separators count only outside {{ and }}. An expression may itself end with a brace.
std::vector<std::string_view> split_outside_braces(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  size_t start = 0;
  for (size_t next = 0; next <= text.size(); ++next) {
    if (text.substr(next).starts_with("{{")) next = std::min(text.size(), text.find("}}", next));
    if (next < text.size() && text[next] != separator) continue;
    if (const std::string_view piece = text.substr(start, next - start); !clean(piece).empty())
      pieces.push_back(piece);
    start = next + 1;
  }
  return pieces;
}

std::optional<uint32_t> parse_vendor_id(std::string_view text) {
  if (!text.starts_with("0x")) return std::nullopt;
  uint32_t id = 0;
  const auto [end, problem] = std::from_chars(text.begin() + 2, text.end(), id, 16);
  return problem == std::errc() && end == text.end() ? std::optional(id) : std::nullopt;
}

device_pattern parse_entry(const char *origin, std::string_view entry) {
  device_pattern pattern;
  std::set<std::string> keys;
  for (const std::string_view property : split_outside_braces(entry, ',')) {
    const auto refuse = [&](const auto &...why) {
      fail(error_kind::invalid, origin, ": '", property, "' ", why...,
           ". Write KEY:VALUE,...|... as in BackendName:cuda,DeviceName:{{.*H100.*}}|DeviceType:cpu.");
    };
    const size_t colon = std::min(property.size(), property.find(':'));
    const std::string key = clean(property.substr(0, colon));
    const std::string_view rest = property.substr(std::min(property.size(), colon + 1));
    const std::string value = clean(rest);
    if (!keys.insert(key).second) refuse("repeats a key");
    if (const auto *text_key = std::ranges::find(text_keys, key); text_key != std::end(text_keys)) {
      if (!value.starts_with("{{") || !value.ends_with("}}"))
        refuse("needs a regular expression between {{ and }}");
      // Not the cleaned value, as \D differs from \d.
      const std::string expression(rest.substr(rest.find("{{") + 2, value.size() - 4));
      if (const std::string flaw = flaw_of_expression(expression); !flaw.empty())
        refuse("has no valid regular expression: ", flaw);
      pattern.texts.push_back({static_cast<text_condition::field>(text_key - text_keys), expression, true});
    } else if (key == "backendname") {
      pattern.backend = parse_backend(value);
      if (!pattern.backend && value != "*") refuse("needs a back end from *, ", backend_words);
    } else if (key == "devicetype") {
      pattern.type = value == "host" ? device_type::cpu : parse_type(value);
      if (!pattern.type && value != "*") refuse("needs a type from *, ", type_words);
    } else if (key == "devicevendorid") {
      pattern.vendor_id = parse_vendor_id(value);
      if (!pattern.vendor_id) refuse("needs a hexadecimal number such as 0x10de");
    } else {
      refuse("has none of the keys BackendName, DeviceType, DeviceVendorId, DeviceName, PlatformName, "
             "DriverVersion and PlatformVersion");
    }
  }
  if (keys.empty()) fail(error_kind::invalid, origin, ": '", entry, "' has no key. Write KEY:VALUE,...|...");
  return pattern;
}

} // namespace

std::vector<device_pattern> parse_allowlist(const char *origin, std::string_view value) {
  check_length(origin, value);
  std::vector<device_pattern> patterns;
  value = value.substr(0, value.find_last_not_of("; \t\r\n\"'") + 1);
  for (const std::string_view entry : split_outside_braces(value, '|'))
    patterns.push_back(parse_entry(origin, entry));
  return patterns;
}

} // namespace falx::runtime
