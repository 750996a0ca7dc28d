// From SYCL's objects to a back end's, and back.
#pragma once

#include <sycl/backend_traits.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/local_accessor.hpp>
#include <sycl/queue.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {

template <class T> constexpr native_kind native_kind_of() {
  if (std::is_same_v<T, platform>) return native_kind::platform;
  if (std::is_same_v<T, device>) return native_kind::device;
  if (std::is_same_v<T, context>) return native_kind::context;
  if (std::is_same_v<T, queue>) return native_kind::queue;
  if (std::is_same_v<T, event>) return native_kind::event;
  if (std::is_same_v<T, kernel>) return native_kind::kernel;
  return std::is_base_of_v<bundle_handle, T> ? native_kind::program : native_kind::memory;
}

// For the inputs that say more than their objects.
template <class Native> struct native_options {
  static void add(const Native & /*input*/, native_request & /*request*/) {}
};

// With `devices`, the result is a bundle in that `state`.
template <class T, class Native>
T adopt(backend origin, native_kind kind, const Native &native, raw_handle owner = {}, callback on_error = {},
        const std::vector<device> *devices = nullptr, bundle_state state = bundle_state::executable) {
  const auto objects = native_form<Native>::flatten(native);
  const handle_span targets = devices ? span_of(*devices) : handle_span();
  native_request request{sizeof request,
                         origin,
                         kind,
                         objects.data(),
                         objects.size(),
                         owner,
                         on_error,
                         &std::terminate,
                         devices ? &targets : nullptr,
                         state,
                         0,
                         {}};
  native_options<Native>::add(native, request);
  return internals::make<T>(object_in(falx_native_adopt(&request)));
}

template <int D>
range<D> measure_image(backend origin, void *memory, const context &owner, image_format &format) {
  image_layout layout{};
  check(falx_native_measure_image(origin, memory, internals::state(owner), D, &layout));
  format = layout.format;
  range<D> extent;
  for (int d = 0; d < D; ++d) extent[d] = layout.extent[d];
  return extent;
}

template <class Image>
Image attach_image(backend origin, void *memory, const context &owner, const event &available, Image image,
                   int dimensions, bool writes_back) {
  check(falx_native_attach(origin, memory, internals::state(owner), internals::state(image),
                           internals::state(available), &image.layout(), dimensions, writes_back));
  return image;
}

} // namespace detail

// An accessor's is a pointer, in a kernel.
template <backend Backend, class T>
FALX_UNSHARED inline backend_return_t<Backend, T> get_native(const T &object) {
  using native = backend_return_t<Backend, T>;
  if constexpr (std::is_base_of_v<detail::accessor_handle, T>) {
    const std::remove_pointer_t<native> *first = object.get_pointer();
    return const_cast<native>(first);
  } else {
    const detail::list<void *> objects(
        detail::falx_native_get(Backend, detail::native_kind_of<T>(), detail::internals::state(object)));
    // Only an event can have none.
    if constexpr (!std::is_class_v<native>)
      if (objects.begin() == objects.end())
        detail::raise(errc::backend_mismatch, "a default-constructed event has no native event.");
    return detail::native_form<native>::from(objects.begin(), objects.end());
  }
}

template <backend Backend> device make_device(const backend_input_t<Backend, device> &native) {
  return detail::adopt<device>(Backend, detail::native_kind::device, native);
}
template <backend Backend> platform make_platform(const backend_input_t<Backend, platform> &native) {
  return detail::adopt<platform>(Backend, detail::native_kind::platform, native);
}
template <backend Backend, class Handler = async_handler>
context make_context(const backend_input_t<Backend, context> &native,
                     const detail::non_deduced<Handler> &on_error = {}) {
  return detail::adopt<context>(Backend, detail::native_kind::context, native, {},
                                detail::error_callback(on_error));
}
template <backend Backend, class Handler = async_handler>
queue make_queue(const backend_input_t<Backend, queue> &native, const context &owner,
                 const detail::non_deduced<Handler> &on_error = {}) {
  return detail::adopt<queue>(Backend, detail::native_kind::queue, native, detail::internals::state(owner),
                              detail::error_callback(on_error));
}
template <backend Backend>
event make_event(const backend_input_t<Backend, event> &native, const context &owner) {
  return detail::adopt<event>(Backend, detail::native_kind::event, native, detail::internals::state(owner));
}
template <backend Backend>
kernel make_kernel(const backend_input_t<Backend, kernel> &native, const context &owner) {
  return detail::adopt<kernel>(Backend, detail::native_kind::kernel, native, detail::internals::state(owner));
}

template <backend Backend, bundle_state State>
kernel_bundle<State> make_kernel_bundle(const backend_input_t<Backend, kernel_bundle<State>> &native,
                                        const context &owner) {
  const std::vector<device> devices = owner.get_devices();
  return detail::adopt<kernel_bundle<State>>(Backend, detail::native_kind::program, native,
                                             detail::internals::state(owner), {}, &devices, State);
}

template <backend Backend, class T, int Dimensions = 1,
          class Allocator = buffer_allocator<std::remove_const_t<T>>>
buffer<T, Dimensions, Allocator>
make_buffer(const backend_input_t<Backend, buffer<T, Dimensions, Allocator>> &native, const context &owner,
            event available = {}) {
  static_assert(Dimensions == 1, "a buffer that is made from a native one has one dimension");
  using detail::internals;
  using input = backend_input_t<Backend, buffer<T, Dimensions, Allocator>>;
  void *memory = detail::native_form<input>::flatten(native).front();
  detail::native_request options{};
  detail::native_options<input>::add(native, options);
  const bool is_given = options.flags & detail::native_flag::transfers_ownership;
  buffer<T, 1, Allocator> result(range<1>(
      detail::checked(detail::falx_native_measure_buffer(Backend, memory, internals::state(owner), sizeof(T)))
          .number));
  detail::check(detail::falx_native_attach(Backend, memory, internals::state(owner), internals::state(result),
                                           internals::state(available), nullptr, 1,
                                           !std::is_const_v<T> && !is_given));
  if (is_given) detail::check(detail::falx_native_take_memory(Backend, internals::state(result)));
  return result;
}

template <backend Backend, int Dimensions = 1, class Allocator = image_allocator>
unsampled_image<Dimensions, Allocator>
make_unsampled_image(const backend_input_t<Backend, unsampled_image<Dimensions, Allocator>> &native,
                     const context &owner, event available = {}) {
  image_format format{};
  const range<Dimensions> extent = detail::measure_image<Dimensions>(Backend, native, owner, format);
  return detail::attach_image(Backend, native, owner, available,
                              unsampled_image<Dimensions, Allocator>(format, extent), Dimensions, true);
}

template <backend Backend, int Dimensions = 1, class Allocator = image_allocator>
sampled_image<Dimensions, Allocator>
make_sampled_image(const backend_input_t<Backend, sampled_image<Dimensions, Allocator>> &native,
                   const context &owner, image_sampler sampler, event available = {}) {
  image_format format{};
  const range<Dimensions> extent = detail::measure_image<Dimensions>(Backend, native, owner, format);
  return detail::attach_image(
      Backend, native, owner, available,
      sampled_image<Dimensions, Allocator>(static_cast<const void *>(nullptr), format, sampler, extent),
      Dimensions, false);
}

FALX_END_NAMESPACE
