// What the environment's selector variables ask for. A device must pass all that are set.
#pragma once

#include "runtime/discovery/device_choice.hpp"
#include "runtime/discovery/device_patterns.hpp"

namespace falx::runtime {

inline constexpr char oneapi_variable[] = "ONEAPI_DEVICE_SELECTOR";
inline constexpr char choice_variable[] = "FALX_DEVICE";

struct pattern_variable {
  std::string setting; // "NAME=value"
  std::vector<device_pattern> patterns;
};

struct selection {
  // Throws if a value is malformed.
  static selection from_environment();
  static void clear_environment();

  // "NAME=value" for each variable that is set.
  std::vector<std::string> settings() const;
  // The setting that rules out every device that the back end could have; empty if none does.
  std::string excluder_of(backend_kind backend) const;
  // Whether a variable names it, or describes devices in a driver's own words, which may be its.
  bool asks_for(backend_kind backend) const;

  std::vector<pattern_variable> filters;
  std::vector<choice_step> choice;
  std::string choice_setting;
};

} // namespace falx::runtime
