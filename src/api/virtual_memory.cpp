// The calls of the virtual memory extension.
#include "api/usm.hpp"
#include "runtime/memory/reservations.hpp"

namespace falx::api {
namespace {

struct physical_state {
  context_ptr owner;
  std::shared_ptr<runtime::device_memory> memory;
};

runtime::device &member_of(raw_handle context, raw_handle device) {
  return place_for(sycl::usm::alloc::device, device, state_of<context_state>(context));
}

// Its granularity suits the others, as they are powers of two.
runtime::device &coarsest_in(raw_handle context) {
  return *std::ranges::max(state_of<context_state>(context).devices, {},
                           [](runtime::device *each) { return pages_of(*each).granularity(); });
}

page_access access_numbered(int mode) {
  if (mode < 0 || mode > static_cast<int>(page_access::read_write))
    fail(error_kind::invalid, mode, " is not an address_access_mode.");
  return static_cast<page_access>(mode);
}

} // namespace

extern "C" {

reply falx_virtual_granularity(raw_handle device, raw_handle context, bool) {
  return guarded([&] {
    return reply_with(
        pages_of(device.state ? member_of(context, device) : coarsest_in(context)).granularity());
  });
}

reply falx_virtual_reserve(void *start, size_t bytes, raw_handle context) {
  return guarded([&] {
    return reply_with_address(reserve_addresses(coarsest_in(context), start, bytes, context.state));
  });
}

status falx_virtual_free(void *start, size_t bytes, raw_handle context) {
  return guarded([&] { runtime::free_addresses(start, bytes, context.state); });
}

reply falx_virtual_make_physical(raw_handle device, raw_handle context, size_t bytes) {
  return guarded([&] {
    return reply_with(std::make_shared<physical_state>(
        share<context_state>(context), make_device_memory(member_of(context, device), bytes)));
  });
}

reply falx_virtual_query_physical(raw_handle physical, const char *descriptor) {
  return catching([&] {
    const auto &state = state_of<physical_state>(physical);
    const std::string_view name = descriptor;
    if (name == "context") return reply_with(state.owner);
    if (name == "device") return reply_with(handle_of(state.memory->owner));
    if (name == "size") return reply_with(state.memory->bytes);
    refuse_descriptor(descriptor);
  });
}

status falx_virtual_map(raw_handle physical, void *start, size_t bytes, size_t offset, int access) {
  return guarded([&] {
    const auto &state = state_of<physical_state>(physical);
    map_memory(state.memory, start, bytes, offset, access_numbered(access), state.owner.get());
  });
}

status falx_virtual_unmap(const void *start, size_t bytes, raw_handle context) {
  return guarded([&] { runtime::unmap_memory(start, bytes, context.state); });
}

status falx_virtual_set_access(const void *start, size_t bytes, int access, raw_handle context) {
  return guarded([&] { runtime::set_access(start, bytes, access_numbered(access), context.state); });
}

reply falx_virtual_get_access(const void *start, size_t bytes, raw_handle context) {
  return guarded([&] { return reply_with(runtime::access_of(start, bytes, context.state)); });
}
}

} // namespace falx::api
