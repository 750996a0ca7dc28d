// Buffers and images that are made from a native object. They work on a copy, as the specification allows.
#include "api/buffer.hpp"
#include "api/event.hpp"

namespace falx::api {
namespace {

runtime::device &first_member(raw_handle context) {
  return *state_of<context_state>(context).devices.front();
}

native_contents &memory_in(raw_handle context, sycl::backend origin) {
  native_contents *memory = first_member(context).natives(kind_of(origin)).contents();
  if (!memory)
    fail(error_kind::feature_not_supported, first_member(context).label(), " has no native memory objects.");
  return *memory;
}

} // namespace

extern "C" {

reply falx_native_measure_buffer(sycl::backend origin, void *memory, raw_handle context,
                                 size_t element_size) {
  return guarded([&] {
    const size_t bytes = memory_in(context, origin).measure_buffer(memory);
    if (bytes < element_size)
      fail(error_kind::invalid, "the native buffer has ", bytes, " bytes, and one element takes ",
           element_size, ".");
    return reply_with(bytes / element_size);
  });
}

status falx_native_measure_image(sycl::backend origin, void *memory, raw_handle context, int dimensions,
                                 image_layout *layout) {
  return guarded([&] { *layout = memory_in(context, origin).measure_image(memory, dimensions); });
}

status falx_native_attach(sycl::backend origin, void *memory, raw_handle context, raw_handle buffer,
                          raw_handle available, const image_layout *image, int dimensions, bool writes_back) {
  return guarded([&] {
    native_contents *driver = &memory_in(context, origin);
    runtime::device &member = first_member(context);
    auto &state = state_of<buffer_state>(buffer);
    state.made_from = member.natives(kind_of(origin)).keep(native_kind::memory, memory);
    state.made_on = &member;
    host_view copy{state.storage->address(nullptr), state.bytes, true};
    if (image) copy.image = image_description{*image, dimensions};
    runtime::submit_alone(
        member,
        {runtime::host_action{[driver, object = state.made_from, copy] { driver->read(object.get(), copy); }},
         {state_of<event_state>(available).command},
         {{.storage = state.storage, .data = {0, state.bytes}, .writes = true, .discards = true}}})
        ->remove_observer();
    if (!writes_back || !driver->host_may_write(memory)) return;
    state.redirected = true;
    state.destination = [driver, memory, copy](const void *contents) mutable {
      copy.start = static_cast<std::byte *>(const_cast<void *>(contents));
      driver->write(memory, copy);
    };
  });
}

status falx_native_take_memory(sycl::backend origin, raw_handle buffer) {
  return guarded([&] {
    const auto &state = state_of<buffer_state>(buffer);
    state.made_on->natives(kind_of(origin)).own_object(state.made_from);
  });
}
}

} // namespace falx::api
