// The grammars that pick devices by back end, type and number. Errors name `origin`, quote the bad part and
// list the valid words.
#pragma once

#include "runtime/device.hpp"
#include "runtime/discovery/selector_text.hpp"
#include "runtime/discovery/text_condition.hpp"

#include <algorithm>

namespace falx::runtime {

// A way down through sub-devices; an absent step stands for all of them.
using sub_device_path = std::vector<std::optional<unsigned>>;

// Matches a device that has all the parts that are given.
struct device_pattern {
  bool discards = false;
  std::optional<backend_kind> backend;
  std::optional<device_type> type;
  std::optional<unsigned> index;
  sub_device_path path;
  std::optional<unsigned> platform, position; // among its back end's platforms, and within that one
  std::optional<uint32_t> vendor_id;
  std::vector<text_condition> texts;

  bool allows(backend_kind kind) const { return !backend || backend == kind; }
  bool matches_kind(const device_facts &facts) const {
    return allows(facts.backend) && (!type || type == facts.type);
  }
  bool matches(const device_facts &facts, unsigned device_index) const {
    return matches_kind(facts) && (!index || index == device_index) &&
           (!vendor_id || vendor_id == facts.vendor_id) &&
           std::ranges::all_of(texts, [&](const text_condition &each) { return each.matches(facts); });
  }
  bool operator==(const device_pattern &) const = default;
};

// Each returns no patterns for a blank value. Discards alone get a first pattern that accepts everything.
std::vector<device_pattern> parse_oneapi_selector(const char *origin, std::string_view value);
// SYCL_DEVICE_FILTER and filter_selector.
std::vector<device_pattern> parse_device_filter(const char *origin, std::string_view value);
// One of its terms, cleaned. Nothing if it is malformed.
std::optional<device_pattern> parse_route(const std::string &term);
std::vector<device_pattern> parse_visibility_mask(const char *origin, std::string_view value);

// In DPC++, the CPU is an OpenCL device. So unless a usable one is among `devices`, a pattern that asks for
// it by type is turned to the built-in CPU.
void redirect_opencl_cpu(std::vector<device_pattern> &patterns, const std::vector<device *> &devices);

} // namespace falx::runtime
