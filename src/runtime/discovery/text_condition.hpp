// A condition on one of a device's names or versions. Letter case does not matter.
#pragma once

#include "device/facts.hpp"

namespace falx::runtime {

struct text_condition {
  enum class field : uint8_t { device_name, platform_name, driver_version, platform_version };

  field subject;
  std::string text;
  bool is_expression = false; // a regular expression for the whole field, or else a part of it in lower case

  bool matches(const device_facts &facts) const;
  bool operator==(const text_condition &) const = default;
};

// Empty for a valid regular expression.
std::string flaw_of_expression(const std::string &expression);

} // namespace falx::runtime
