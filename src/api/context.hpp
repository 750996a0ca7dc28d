// What is behind a context.
#pragma once

#include "api/device.hpp"
#include "api/properties.hpp"

namespace falx::runtime {
class memory_pool;
} // namespace falx::runtime

namespace falx::api {

struct context_state : std::enable_shared_from_this<context_state> {
  // A sub-device of a member counts.
  bool contains(const runtime::device &candidate) const;
  // The device as it works in this context.
  runtime::device &own(runtime::device &member) const;

  device_list devices; // never empty
  program_function on_error;
  api::properties properties;
  native_object made_from;
  std::shared_ptr<const void> identity = std::make_shared<char>(); // its queues' commands keep this alive

  std::mutex pools_mutex;
  std::map<std::pair<const runtime::device *, memory_kind>, std::shared_ptr<runtime::memory_pool>>
      default_pools;
};

using context_ptr = std::shared_ptr<context_state>;

// That of the device's platform.
context_ptr default_context(const runtime::device &member);

} // namespace falx::api
