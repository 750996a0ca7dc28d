// Devices of one platform that share USM allocations.
#pragma once

#include <sycl/platform.hpp>
#include <sycl/property_list.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::experimental {
class memory_pool;
} // namespace ext::oneapi::experimental

class context : public detail::handle<context>, public detail::with_properties<context> {
public:
  explicit context(const property_list &properties = {}) : context(device(), properties) {}
  explicit context(const device &member, const property_list &properties = {})
      : handle(make(span_of(member), {}, properties)) {}
  explicit context(const platform &whole, const property_list &properties = {})
      : context(whole.get_devices(), properties) {}
  explicit context(const std::vector<device> &members, const property_list &properties = {})
      : handle(make(detail::span_of(members), {}, properties)) {}

  // As templates, these cost only the files that use them.
  template <class Handler = async_handler>
  explicit context(const detail::non_deduced<Handler> &on_error, const property_list &properties = {})
      : context(device(), on_error, properties) {}
  template <class Handler = async_handler>
  explicit context(const device &member, const detail::non_deduced<Handler> &on_error,
                   const property_list &properties = {})
      : handle(make(span_of(member), detail::error_callback(on_error), properties)) {}
  template <class Handler = async_handler>
  explicit context(const platform &whole, const detail::non_deduced<Handler> &on_error,
                   const property_list &properties = {})
      : context(whole.get_devices(), on_error, properties) {}
  template <class Handler = async_handler>
  explicit context(const std::vector<device> &members, const detail::non_deduced<Handler> &on_error,
                   const property_list &properties = {})
      : handle(make(detail::span_of(members), detail::error_callback(on_error), properties)) {}

  backend get_backend() const noexcept { return first_device().get_backend(); }
  platform get_platform() const { return first_device().get_platform(); }
  FALX_UNSHARED std::vector<device> get_devices() const {
    return detail::collect<std::vector<device>>(
        detail::falx_context_query(state_, info::context::devices::key));
  }
  template <class Descriptor> FALX_UNSHARED typename Descriptor::return_type get_info() const {
    return detail::reader_for<Descriptor, context>::read(detail::falx_context_query(state_, Descriptor::key));
  }

  template <class Pool = ext::oneapi::experimental::memory_pool>
  Pool ext_oneapi_get_default_memory_pool(usm::alloc kind) const {
    return detail::reader<Pool>::read(detail::falx_pool_default(state_, {}, kind));
  }
  template <class Pool = ext::oneapi::experimental::memory_pool>
  Pool ext_oneapi_get_default_memory_pool(const device &place, usm::alloc kind) const {
    return detail::reader<Pool>::read(
        detail::falx_pool_default(state_, detail::internals::state(place), kind));
  }

private:
  friend detail::internals;
  explicit context(detail::counted state) : handle(std::move(state)) {}
  detail::property_set properties() const { return detail::falx_context_properties(state_); }

  device first_device() const {
    return detail::internals::make<device>(detail::counted(detail::falx_context_first_device(state_)));
  }
  static detail::handle_span span_of(const device &only) {
    return {reinterpret_cast<const detail::raw_handle *>(&only), 1};
  }
  static detail::counted make(detail::handle_span members, detail::callback on_error,
                              const property_list &properties) {
    const detail::context_request request{sizeof request, members, on_error,
                                          detail::internals::properties(properties)};
    return detail::object_in(detail::falx_context_make(&request));
  }
};

inline context platform::khr_get_default_context() const {
  return detail::internals::make<context>(detail::object_in(detail::falx_platform_context(state_)));
}

FALX_END_NAMESPACE

template <> struct std::hash<sycl::context> : sycl::detail::hash_by_state {};
