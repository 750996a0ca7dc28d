// The properties of buffers and images.
#pragma once

#include <sycl/context.hpp>

#include <mutex>

FALX_BEGIN_NAMESPACE

namespace property::buffer {

struct use_host_ptr : detail::property_tag<detail::property_key::use_host_ptr> {};

class use_mutex : public detail::property_tag<detail::property_key::use_mutex> {
public:
  use_mutex(std::mutex &mutex) : calls_{&mutex, &call<true>, &call<false>} {}
  std::mutex *get_mutex_ptr() const { return static_cast<std::mutex *>(calls_.mutex); }

private:
  template <bool Locks> static void call(void *mutex) noexcept {
    FALX_CALLBACK_SCOPE(mutex);
    Locks ? static_cast<std::mutex *>(mutex)->lock() : static_cast<std::mutex *>(mutex)->unlock();
  }

  detail::mutex_calls calls_; // libfalx reads the property as this
};

// A promise that Falx has no need of: its buffers work in every context.
class context_bound : public detail::property_tag<detail::property_key::context_bound> {
public:
  context_bound(context only) : context_(std::move(only)) {}
  context get_context() const { return context_; }

private:
  context context_;
};

} // namespace property::buffer

namespace property::image {
struct use_host_ptr : detail::property_tag<detail::property_key::use_host_ptr> {};
// A property list holds these as the buffer's properties, so they add no members.
struct use_mutex : buffer::use_mutex {
  using buffer::use_mutex::use_mutex;
};
struct context_bound : buffer::context_bound {
  using buffer::context_bound::context_bound;
};
} // namespace property::image

namespace detail {

template <class Property, class... Allowed>
inline constexpr bool is_one_of = (std::is_same_v<Property, Allowed> || ...);

} // namespace detail

FALX_END_NAMESPACE
