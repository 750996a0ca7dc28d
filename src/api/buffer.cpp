#include "api/buffer.hpp"

#include "api/buffer_mutex.hpp"
#include "api/replies.hpp"

namespace falx::api {
namespace {

using runtime::buffer_storage;

void note_destination(buffer_state &state) {
  if (state.writes_back()) state.storage->want_at_exit();
  const bool in_place = state.properties.has(property_key::use_host_ptr);
  if (!state.parent && !in_place && (state.redirected || !state.write_back_wanted))
    state.storage->protect_user_memory();
}

runtime::host_allocator allocator_from(const sycl::detail::callback &given) {
  if (!given.call) return nullptr;
  return [allocate = program_function(given)](size_t bytes) {
    sycl::detail::host_allocation asked{bytes, nullptr, {}};
    allocate(&asked);
    return std::shared_ptr<void>(take(asked.owner), asked.address);
  };
}

std::shared_ptr<buffer_state> make_buffer(const sycl::detail::buffer_request &request) {
  const std::optional<size_t> bytes = bytes_in(request.whole->extent, request.whole->element_size);
  if (!bytes)
    fail(error_kind::memory_allocation,
         "the buffer has more bytes than a size_t can count: ", spell(*request.whole), ".");
  auto state = std::make_shared<buffer_state>();
  state->storage =
      std::make_shared<buffer_storage>(*bytes, request.alignment, const_cast<void *>(request.initial),
                                       request.writable != 0, allocator_from(request.allocate));
  state->initial = {request.initial, request.writable != 0, request.is_own_copy != 0, share(request.owner),
                    request.is_shared};
  state->bytes = *bytes;
  state->properties = properties(request.properties);
  note_destination(*state);
  return state;
}

std::shared_ptr<buffer_state> make_sub_buffer(std::shared_ptr<buffer_state> parent, const region &part) {
  const auto refuse = [&](const char *why) {
    fail(error_kind::invalid, "a sub-buffer with ", spell(part), why);
  };
  if (parent->parent) refuse(" has a sub-buffer as its parent. Make it from the whole buffer.");
  if (!lies_within_array(part)) refuse(" reaches past the end of its parent.");
  const byte_run bounds = bounds_of(part);
  if (bounds.bytes != bytes_in(part.size, part.element_size))
    refuse(" is not contiguous. Use a ranged accessor.");
  auto state = std::make_shared<buffer_state>();
  state->storage = parent->storage;
  state->offset = bounds.offset;
  state->bytes = bounds.bytes;
  state->properties = parent->properties;
  state->parent = std::move(parent);
  return state;
}

} // namespace

// Shared memory that only the buffer still owns has no reader.
bool buffer_state::writes_back() const {
  if (!write_back_wanted) return false;
  if (redirected) return destination != nullptr;
  return initial.writable && initial.address &&
         (!initial.is_shared || initial.is_shared(initial.owner.get()));
}

buffer_state::~buffer_state() {
  if (!storage) return;
  run_or_report([&] {
    if (!writes_back() || !storage->was_written()) return;
    storage->copy_back({offset, offset + bytes});
    const std::byte *contents = storage->address(nullptr) + offset;
    program_mutex mutex(properties.mutex());
    const std::scoped_lock lock(mutex);
    if (redirected)
      destination(contents);
    else if (contents != initial.address)
      std::memcpy(const_cast<void *>(initial.address), contents, bytes);
  });
  if (parent) return;
  run_or_report([&] {
    if (initial.address && !initial.is_own_copy)
      storage->wait_for_users();
    else
      buffer_storage::release_when_unused(std::move(storage), std::move(initial.owner));
  });
}

extern "C" {

reply falx_buffer_make(const sycl::detail::buffer_request *request) {
  return catching([&] { return reply_with(make_buffer(read_request(request))); });
}

reply falx_buffer_make_part(raw_handle parent, const region *part) {
  return catching([&] { return reply_with(make_sub_buffer(share<buffer_state>(parent), *part)); });
}

bool falx_buffer_is_part(raw_handle buffer) noexcept {
  return state_of<buffer_state>(buffer).parent != nullptr;
}
size_t falx_buffer_bytes(raw_handle buffer) noexcept { return state_of<buffer_state>(buffer).bytes; }
property_set falx_buffer_properties(raw_handle buffer) noexcept {
  return state_of<buffer_state>(buffer).properties.lent();
}

void falx_buffer_set_write_back(raw_handle buffer, bool wanted) noexcept {
  auto &state = state_of<buffer_state>(buffer);
  state.write_back_wanted = wanted;
  note_destination(state);
}

void falx_buffer_set_destination(raw_handle buffer, sycl::detail::callback write) noexcept {
  auto &state = state_of<buffer_state>(buffer);
  state.redirected = true;
  state.destination = nullptr;
  if (write.call) state.destination = program_function(write);
  note_destination(state);
}

status falx_buffer_check_reinterpretation(raw_handle buffer, size_t bytes) {
  return catching([&] {
    if (const size_t own = state_of<buffer_state>(buffer).bytes; bytes != own)
      fail(error_kind::invalid, "a buffer of ", own, " bytes cannot be reinterpreted as one of ", bytes,
           " bytes.");
  });
}
}

} // namespace falx::api
