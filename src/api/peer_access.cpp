// Kernels' access to another device's memory.
#include "api/device.hpp"

namespace falx::api {
namespace {

bool can_access(const runtime::device &own, const runtime::device &peer, bool with_atomics) {
  return &own != &peer && &platform_of(own) == &platform_of(peer) && own.usable() && peer.usable() &&
         own.engine().can_access(peer.engine(), with_atomics);
}

void set_access(const runtime::device &own, const runtime::device &peer, bool enabled) {
  const std::string pair = concat("from ", own.label(), " to ", peer.label());
  if (!can_access(own, peer, false)) {
    if (!enabled) fail(error_kind::invalid, "peer access ", pair, " is not enabled.");
    fail(error_kind::feature_not_supported, "there is no peer access ", pair,
         ". Copies between them still work.");
  }
  try {
    own.engine().set_peer_access(peer.engine(), enabled);
  } catch (const error &problem) {
    fail(problem.kind(), pair, ": ", problem.cause(), ".");
  }
}

} // namespace

extern "C" {

reply falx_device_can_access(raw_handle device, raw_handle peer, bool with_atomics) {
  return guarded([&] { return reply_with(can_access(device_in(device), device_in(peer), with_atomics)); });
}

status falx_device_set_access(raw_handle device, raw_handle peer, bool enabled) {
  return guarded([&] { set_access(device_in(device), device_in(peer), enabled); });
}
}

} // namespace falx::api
