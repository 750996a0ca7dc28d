// Makes accessors and streams.
#include "api/command_group.hpp"

#include <sycl/access.hpp>

namespace falx::api {
namespace {

using sycl::access_mode;
using sycl::target;

// From here on the slot owns it.
accessor_state &make_state(accessor_slot &slot, const region &part, const property_set &given) {
  auto *state = new accessor_state(part, given);
  slot.host_state = reinterpret_cast<uintptr_t>(state);
  return *state;
}

std::byte *host_address(const accessor_state &state) {
  return state.use.storage->address(nullptr) + state.use.data.begin;
}

void make_buffer_accessor(accessor_slot &slot, const sycl::detail::accessor_request &request) {
  const region &part = *request.part;
  if (!lies_within_array(part))
    fail(error_kind::invalid, "an accessor with ", spell(part), " reaches past the buffer's end.");
  accessor_state &state = make_state(slot, part, request.properties);
  const bool no_init = state.properties.has(property_key::no_init);
  if (no_init && request.mode == access_mode::read)
    fail(error_kind::invalid,
         "a read-only accessor cannot have no_init, which says that the contents are not needed.");

  const auto &buffer = state_of<buffer_state>(request.buffer);
  const byte_run bounds = bounds_of(part);
  const bool discards = no_init || request.mode == access_mode::discard_write ||
                        request.mode == access_mode::discard_read_write;
  const size_t begin = buffer.offset + bounds.offset;
  state.use = {.storage = buffer.storage,
               .data = {begin, begin + bounds.bytes},
               .whole = {buffer.offset, buffer.offset + buffer.bytes},
               .writes = request.mode != access_mode::read,
               // The gaps between its rows keep their contents.
               .discards = discards && bounds.bytes == bytes_in(part.size, part.element_size)};
  state.buffer_properties = buffer.properties;
  // Only a recording asks for it.
  if (!request.group || group_in(request.group).may_be_recorded())
    state.source = share<buffer_state>(request.buffer);
  state.for_host = request.where == target::host_task || request.where == target::host_buffer;

  // With a handler, one with target::host_buffer is a requirement of that command like any other.
  const bool is_host_accessor = request.where == target::host_buffer && !request.group;
  if (request.group)
    group_in(request.group).require(&state);
  else if (!is_host_accessor)
    slot.host_state |= accessor_slot::placeholder;
  if (state.for_host) slot.location.address = host_address(state);
  if (!is_host_accessor) return;
  if (is_being_recorded(*buffer.storage))
    fail(error_kind::invalid,
         "a host accessor was made for a buffer whose commands are being recorded to a graph, "
         "and have not run. Call end_recording first, or use a host task.");
  state.buffer = share(request.buffer);
  state.hold = runtime::buffer_storage::acquire_on_host(state.use);
  state.listed.emplace(state.hold);
}

} // namespace

extern "C" {

status falx_accessor_make(accessor_slot *slot, const sycl::detail::accessor_request *request) {
  return guarded([&] { make_buffer_accessor(*slot, read_request(request)); });
}

status falx_accessor_make_local(accessor_slot *slot, void *group, const region *whole, size_t alignment,
                                property_set properties) {
  return catching([&] {
    make_state(*slot, *whole, properties);
    slot->location.local_offset = group_in(group).kernel().reserve_local(
        bytes_in(whole->size, whole->element_size).value_or(SIZE_MAX), alignment);
  });
}

status falx_accessor_make_stream(accessor_slot *slot, void *group, size_t record_count,
                                 property_set properties) {
  return guarded([&] {
    region records;
    records.element_size = sizeof(stream_record);
    records.extent[2] = records.size[2] = record_count;
    accessor_state &state = make_state(*slot, records, properties);
    state.records = allocate_records(group_in(group).target(), record_count);
    slot->location.address = state.records.get();
    group_in(group).add_stream(state);
  });
}

void falx_accessor_retain(uint64_t accessor) noexcept {
  if (accessor_state *state = accessor_in(accessor)) state->retain();
}

void falx_accessor_release(uint64_t accessor) noexcept {
  if (accessor_state *state = accessor_in(accessor)) state->release();
}

void falx_accessor_set_image(uint64_t accessor, const image_layout *layout, int dimensions) noexcept {
  accessor_in(accessor)->image = std::make_unique<image_description>(*layout, dimensions);
}

reply falx_group_use_buffer(void *group, raw_handle buffer, bool writes) {
  return guarded([&] {
    region whole;
    whole.extent[2] = whole.size[2] = sycl::detail::falx_buffer_bytes(buffer);
    struct owned_slot : accessor_slot {
      ~owned_slot() { sycl::detail::falx_accessor_release(host_state); }
    } slot{};
    make_buffer_accessor(slot, {.buffer = buffer,
                                .part = &whole,
                                .mode = writes ? access_mode::read_write : access_mode::read,
                                .where = sycl::target::device,
                                .group = group});
    const runtime::buffer_use &use = accessor_in(slot.host_state)->use;
    return reply_with_address(use.storage->address(&group_in(group).target()) + use.data.begin);
  });
}

reply falx_accessor_host_address(uint64_t accessor) {
  return guarded([&] {
    const accessor_state *state = accessor_in(accessor);
    return reply_with_address(state ? host_address(*state) : nullptr);
  });
}

property_set falx_accessor_properties(uint64_t accessor) noexcept {
  const accessor_state *state = accessor_in(accessor);
  return state ? state->properties.lent() : property_set{};
}
}

} // namespace falx::api
