// The grammar of ONEAPI_DEVICE_SELECTOR.
#pragma once

#include "runtime/discovery/selector_text.hpp"

namespace falx::runtime {

// Matches a device that has all the parts that are given.
struct device_pattern {
  bool discards = false;
  std::optional<backend_word> backend;
  std::optional<device_type> type;
  std::optional<unsigned> index;

  bool allows(backend_kind kind) const { return !backend || backend->kind == kind; }
  bool matches(const device_facts &facts, unsigned device_index) const {
    return allows(facts.backend) && (!type || type == facts.type) && (!index || index == device_index);
  }
  bool operator==(const device_pattern &) const = default;
};

// With discards alone, or nothing at all, the result starts with a pattern that accepts everything.
std::vector<device_pattern> parse_oneapi_selector(std::string_view value);

} // namespace falx::runtime
