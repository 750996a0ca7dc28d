// SPIR-V's scopes, which programs for DPC++ name when they declare a group class of their own.
#pragma once

namespace __spv {

struct Scope {
  enum Flag : unsigned { CrossDevice, Device, Workgroup, Subgroup, Invocation };
};

} // namespace __spv
