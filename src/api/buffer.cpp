#include "api/buffer_mutex.hpp"
#include "api/buffer_state.hpp"

using namespace falx::api;
using falx::error_kind;
using falx::runtime::buffer_storage;

// Shared memory that only the buffer still owns has no reader.
bool buffer_state::writes_back() const {
  if (!write_back_wanted) return false;
  return redirected ? destination != nullptr
                    : initial.writable && initial.address && initial.owner.use_count() != 1;
}

buffer_state::~buffer_state() {
  if (!storage) return;
  run_or_report([&] {
    if (!writes_back() || !storage->was_written()) return;
    storage->bring_home({offset, offset + bytes});
    const std::byte *contents = storage->address(nullptr) + offset;
    std::unique_lock<std::mutex> lock;
    if (std::mutex *mutex = mutex_in(properties)) lock = std::unique_lock(*mutex);
    if (redirected)
      destination(contents);
    else if (contents != initial.address)
      std::memcpy(const_cast<void *>(initial.address), contents, bytes);
  });
  if (parent) return;
  run_or_report([&] {
    if (initial.address && !is_own_copy)
      storage->wait_for_users();
    else
      buffer_storage::release_when_unused(std::move(storage), std::move(initial.owner));
  });
}

FALX_BEGIN_NAMESPACE
namespace detail {
namespace {

void note_destination(buffer_state &state) {
  if (state.writes_back()) state.storage->want_at_exit();
  const bool in_place = state.properties.has_property<property::buffer::use_host_ptr>();
  if (!state.parent && !in_place && (state.redirected || !state.write_back_wanted))
    state.storage->protect_user_memory();
}

} // namespace

buffer_handle::buffer_handle(const region &whole, std::size_t alignment, host_data initial,
                             host_allocator allocate, const property_list &properties) {
  const std::optional<std::size_t> bytes = bytes_in(whole.extent, whole.element_size);
  if (!bytes)
    falx::api::raise(error_kind::memory_allocation,
                     "the buffer has more bytes than a size_t can count: ", spell(whole), ".");
  auto state = std::make_shared<buffer_state>();
  state->storage = std::make_shared<buffer_storage>(*bytes, alignment, const_cast<void *>(initial.address),
                                                    initial.writable, std::move(allocate));
  state->initial = std::move(initial);
  state->bytes = *bytes;
  state->properties = properties;
  note_destination(*state);
  state_ = std::move(state);
}

buffer_handle::buffer_handle(const buffer_handle &parent, const region &part) {
  const auto refuse = [&](const char *why) {
    falx::api::raise(error_kind::invalid, "a sub-buffer with ", spell(part), why);
  };
  if (parent.is_sub_buffer()) refuse(" has a sub-buffer as its parent. Make it from the whole buffer.");
  if (!lies_within_array(part)) refuse(" reaches past the end of its parent.");
  const byte_run bounds = bounds_of(part);
  if (bounds.bytes != bytes_in(part.size, part.element_size))
    refuse(" is not contiguous. Use a ranged accessor.");
  auto state = std::make_shared<buffer_state>();
  state->parent = std::static_pointer_cast<buffer_state>(parent.state_);
  state->storage = state->parent->storage;
  state->offset = bounds.offset;
  state->bytes = bounds.bytes;
  state->properties = state->parent->properties;
  state_ = std::move(state);
}

bool buffer_handle::is_sub_buffer() const { return state_of<buffer_state>(*this).parent != nullptr; }
std::size_t buffer_handle::byte_size() const noexcept { return state_of<buffer_state>(*this).bytes; }
const property_list &buffer_handle::properties() const { return state_of<buffer_state>(*this).properties; }

void buffer_handle::set_write_back(bool wanted) {
  auto &state = state_of<buffer_state>(*this);
  state.write_back_wanted = wanted;
  note_destination(state);
}

void buffer_handle::set_destination(std::function<void(const void *contents)> write) {
  auto &state = state_of<buffer_state>(*this);
  state.redirected = true;
  state.destination = std::move(write);
  note_destination(state);
}

void buffer_handle::mark_as_own_copy() { state_of<buffer_state>(*this).is_own_copy = true; }

void buffer_handle::check_reinterpretation(std::size_t bytes) const {
  if (bytes != byte_size())
    falx::api::raise(error_kind::invalid, "a buffer of ", byte_size(),
                     " bytes cannot be reinterpreted as one of ", bytes, " bytes.");
}

} // namespace detail
FALX_END_NAMESPACE
