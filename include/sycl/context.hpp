// Devices of one platform that share USM allocations.
#pragma once

#include <sycl/platform.hpp>
#include <sycl/property_list.hpp>

FALX_BEGIN_NAMESPACE

class context : public detail::handle<context>, public detail::with_properties<context> {
public:
  explicit context(const property_list &properties = {});
  explicit context(const async_handler &on_error, const property_list &properties = {});
  explicit context(const device &member, const property_list &properties = {});
  explicit context(const device &member, const async_handler &on_error, const property_list &properties = {});
  explicit context(const platform &whole, const property_list &properties = {});
  explicit context(const platform &whole, const async_handler &on_error,
                   const property_list &properties = {});
  explicit context(const std::vector<device> &members, const property_list &properties = {});
  explicit context(const std::vector<device> &members, const async_handler &on_error,
                   const property_list &properties = {});

  backend get_backend() const noexcept;
  platform get_platform() const;
  std::vector<device> get_devices() const;
  template <class Descriptor> typename Descriptor::return_type get_info() const;

private:
  friend detail::internals;
  explicit context(detail::shared_state state) : handle(std::move(state)) {}
  const property_list &properties() const;
};

FALX_END_NAMESPACE

template <> struct std::hash<sycl::context> : sycl::detail::hash_by_state {};
