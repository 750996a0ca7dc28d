#include "api/command_group.hpp"
#include "api/stream.hpp"

#include <sycl/detail/buffer_access.hpp>

using namespace falx::api;
using falx::error_kind;

accessor_state::~accessor_state() {
  if (hold) hold->complete();
}

falx::runtime::buffer_use accessor_state::use_in(runtime::device *place) const {
  runtime::buffer_use placed = use;
  placed.place = place;
  return placed;
}

FALX_BEGIN_NAMESPACE
namespace detail {

accessor_handle::accessor_handle(const buffer_handle &source, const region &part, access_mode mode,
                                 target where, handler *group,
                                 const property_list &properties)
    : accessor_handle() { // so that the destructor runs if the rest throws
  if (!lies_within_array(part))
    falx::api::raise(error_kind::invalid, "an accessor with ", spell(part),
                     " reaches past the buffer's end.");
  const bool no_init = properties.has_property<property::no_init>();
  if (no_init && mode == access_mode::read)
    raise(errc::invalid,
          "a read-only accessor cannot have no_init, which says that the contents are not needed.");

  auto *state = new accessor_state(part, properties);
  slot_.host_state = reinterpret_cast<std::uintptr_t>(state);
  const auto &buffer = state_of<buffer_state>(source);
  const byte_run bounds = bounds_of(part);
  const bool discards =
      no_init || mode == access_mode::discard_write || mode == access_mode::discard_read_write;
  const size_t begin = buffer.offset + bounds.offset;
  state->use = {.storage = buffer.storage,
                .data = {begin, begin + bounds.bytes},
                .whole = {buffer.offset, buffer.offset + buffer.bytes},
                .writes = mode != access_mode::read,
                // The gaps between its rows keep their contents.
                .discards = discards && bounds.bytes == bytes_in(part.size, part.element_size)};
  state->buffer_properties = buffer.properties;

  state->for_host = where == target::host_task || where == target::host_buffer;
  if (!group && where != target::host_buffer) slot_.host_state |= falx::accessor_slot::placeholder;

  if (group) state_of(*group).require(*this);
  translating([&] {
    if (state->for_host) slot_.location.address = find_host_address();
    // With a handler it is a requirement of that command, like one with target::host_task.
    if (where != target::host_buffer || group) return;
    state->buffer = internals::state(source);
    state->hold = falx::runtime::buffer_storage::acquire_on_host(state->use);
  });
}

accessor_handle::accessor_handle(const region &whole, std::size_t alignment, handler &group,
                                 const property_list &properties) {
  slot_.location.local_offset =
      state_of(group).reserve_local(bytes_in(whole.size, whole.element_size).value_or(SIZE_MAX), alignment);
  slot_.host_state = reinterpret_cast<std::uintptr_t>(new accessor_state(whole, properties));
}

accessor_handle::accessor_handle(std::size_t record_count, handler &group, const property_list &properties)
    : accessor_handle() {
  auto *state = new accessor_state(
      {sizeof(falx::stream_record), range<1>(record_count), range<1>(record_count), id<1>()}, properties);
  slot_.host_state = reinterpret_cast<std::uintptr_t>(state);
  state->records = translating([&] { return allocate_records(state_of(group).target(), record_count); });
  slot_.location.address = state->records.get();
  state_of(group).add_stream(*this);
}

void accessor_handle::retain() const noexcept {
  if (accessor_state *state = state_of(*this)) state->references.fetch_add(1, std::memory_order_relaxed);
}

void accessor_handle::release() const noexcept {
  if (accessor_state *state = state_of(*this); state && --state->references == 0) delete state;
}

void *accessor_handle::find_host_address() const {
  const accessor_state *state = state_of(*this);
  return state ? translating([&] { return state->use.storage->address(nullptr) + state->use.data.begin; })
               : nullptr;
}

const property_list &accessor_handle::properties() const {
  static const auto &none = *new property_list;
  return state_of(*this) ? state_of(*this)->properties : none;
}

} // namespace detail
FALX_END_NAMESPACE
