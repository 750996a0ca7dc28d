// Interoperability with Level Zero: platforms, devices, contexts, queues, events, buffers, modules and
// kernels.
#pragma once

#include <sycl/sycl.hpp>

#include <variant>

// As in <level_zero/ze_api.h>, which programs need not have.
struct _ze_command_list_handle_t;
struct _ze_command_queue_handle_t;
struct _ze_context_handle_t;
struct _ze_device_handle_t;
struct _ze_driver_handle_t;
struct _ze_event_handle_t;
struct _ze_kernel_handle_t;
struct _ze_module_handle_t;

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::level_zero {
enum class ownership { transfer, keep };
} // namespace ext::oneapi::level_zero

namespace detail {

using level_zero_ownership = ext::oneapi::level_zero::ownership;
using level_zero_queue = std::variant<_ze_command_queue_handle_t *, _ze_command_list_handle_t *>;

// NOLINTBEGIN(readability-identifier-naming): the specification's
struct level_zero_context_input {
  _ze_context_handle_t *NativeHandle;
  std::vector<device> DeviceList;
  level_zero_ownership Ownership{level_zero_ownership::transfer};
};

struct level_zero_queue_input {
  level_zero_queue NativeHandle;
  device Device;
  level_zero_ownership Ownership{level_zero_ownership::transfer};
  property_list Properties{};
};

template <class Object> struct level_zero_input {
  Object *NativeHandle;
  level_zero_ownership Ownership{level_zero_ownership::transfer};
};

struct level_zero_kernel_input {
  kernel_bundle<bundle_state::executable> KernelBundle;
  _ze_kernel_handle_t *NativeHandle;
  level_zero_ownership Ownership{level_zero_ownership::transfer};
};
// NOLINTEND(readability-identifier-naming)

template <class T> struct level_zero_types {};
template <> struct level_zero_types<platform> : native_types<_ze_driver_handle_t *> {};
template <> struct level_zero_types<device> : native_types<_ze_device_handle_t *> {};
template <>
struct level_zero_types<context> : native_types<level_zero_context_input, _ze_context_handle_t *> {};
template <> struct level_zero_types<queue> : native_types<level_zero_queue_input, level_zero_queue> {};
template <>
struct level_zero_types<event> : native_types<level_zero_input<_ze_event_handle_t>, _ze_event_handle_t *> {};
template <> struct level_zero_types<kernel> : native_types<level_zero_kernel_input, _ze_kernel_handle_t *> {};
template <bundle_state State>
struct level_zero_types<kernel_bundle<State>>
    : native_types<level_zero_input<_ze_module_handle_t>, std::vector<_ze_module_handle_t *>> {};
template <> struct level_zero_types<executable_graph> : native_types<void, _ze_command_list_handle_t *> {};
template <class T, int D, class A>
struct level_zero_types<buffer<T, D, A>> : native_types<level_zero_input<void>, void *> {};

} // namespace detail

template <>
class backend_traits<backend::ext_oneapi_level_zero> : public detail::traits_from<detail::level_zero_types> {
};

namespace detail {

// A command queue crosses the library's boundary with its lowest bit set.
template <> struct native_form<level_zero_queue> {
  static level_zero_queue from(void *const *first, void *const * /*end*/) {
    if (reinterpret_cast<uintptr_t>(*first) & 1)
      return reinterpret_cast<_ze_command_queue_handle_t *>(static_cast<char *>(*first) - 1);
    return static_cast<_ze_command_list_handle_t *>(*first);
  }
};

template <> struct native_form<level_zero_context_input> {
  static std::vector<void *> flatten(const level_zero_context_input &input) {
    constexpr backend own = backend::ext_oneapi_level_zero;
    if (input.DeviceList.empty()) raise(errc::invalid, "make_context needs a device in DeviceList.");
    if (input.Ownership == level_zero_ownership::keep &&
        input.NativeHandle != get_native<own>(context(input.DeviceList)))
      raise(
          errc::feature_not_supported,
          "Falx uses a ze_context_handle_t until the process ends, so the program cannot keep its ownership. "
          "Pass ownership::transfer, which never destroys it, or take the context from get_native.");
    std::vector<void *> objects = {input.NativeHandle};
    for (const device &each : input.DeviceList) objects.push_back(get_native<own>(each));
    return objects;
  }
};

template <> struct native_form<level_zero_queue_input> {
  static std::vector<void *> flatten(const level_zero_queue_input &input) {
    const auto *queue = std::get_if<_ze_command_queue_handle_t *>(&input.NativeHandle);
    void *handle =
        queue ? static_cast<void *>(*queue) : *std::get_if<_ze_command_list_handle_t *>(&input.NativeHandle);
    if (!handle) raise(errc::invalid, "make_queue needs a command queue or an immediate list, and got null.");
    return {static_cast<char *>(handle) + (queue ? 1 : 0),
            get_native<backend::ext_oneapi_level_zero>(input.Device)};
  }
};

template <class Object> struct native_form<level_zero_input<Object>> {
  static std::vector<void *> flatten(const level_zero_input<Object> &input) { return {input.NativeHandle}; }
};

template <> struct native_form<level_zero_kernel_input> {
  static std::vector<void *> flatten(const level_zero_kernel_input &input) { return {input.NativeHandle}; }
};

constexpr uint32_t flag_for(level_zero_ownership who) {
  return who == level_zero_ownership::transfer ? native_flag::transfers_ownership : 0;
}

template <> struct native_options<level_zero_queue_input> {
  static void add(const level_zero_queue_input &input, native_request &request) {
    request.flags = flag_for(input.Ownership);
    if (!input.Properties.has_property<property::queue::in_order>())
      request.flags |= native_flag::out_of_order;
    if (input.Properties.has_property<property::queue::enable_profiling>())
      request.flags |= native_flag::profiling;
  }
};

template <class Object> struct native_options<level_zero_input<Object>> {
  static void add(const level_zero_input<Object> &input, native_request &request) {
    request.flags = flag_for(input.Ownership);
  }
};

template <> struct native_options<level_zero_kernel_input> {
  static void add(const level_zero_kernel_input &input, native_request &request) {
    request.flags = flag_for(input.Ownership);
    request.bundle = internals::state(input.KernelBundle);
  }
};

} // namespace detail

FALX_END_NAMESPACE
