// What a back end finds on this machine.
#pragma once

#include "device/facts.hpp"

#include <functional>
#include <memory>
#include <stdexcept>
#include <variant>
#include <vector>

namespace falx {

struct executor;
struct native_access;

// A value under the driver's own name for it, for listing.
struct property {
  struct unavailable {
    std::string why;
  };
  struct bytes {
    uint64_t count;
  };
  struct flags {
    std::vector<std::string> names;
  };

  std::string name;
  std::variant<unavailable, std::string, bool, uint64_t, bytes, flags> value;
  std::string note; // a unit, or what the value means
};

using property_source = std::function<std::vector<property>()>;

// One way to reach a device.
struct route {
  device_facts facts;
  std::shared_ptr<executor> engine;      // null if the route cannot run kernels,
  std::string unusable_reason;           // and then why
  std::function<uint64_t()> free_memory; // in bytes; empty if the driver cannot tell
  property_source properties;
  std::shared_ptr<native_access> natives; // null if it has no native objects
};

// Something that the user may want to know or mend.
struct finding {
  enum class weight : uint8_t { note, warning, fault };

  weight severity = weight::note;
  std::string what;
  std::string fix;
};

struct surveyed_platform {
  platform_facts facts;
  std::string tag; // short, as in clinfo's raw listing
  property_source properties;
  std::vector<route> routes;
};

struct survey {
  std::vector<surveyed_platform> platforms;
  std::vector<finding> findings;
};

// Ends a survey early.
struct survey_stop : std::runtime_error {
  explicit survey_stop(finding cause) : runtime_error(cause.what), cause(std::move(cause)) {}
  finding cause;
};

} // namespace falx
