// The devices of one back end's driver.
#pragma once

#include <sycl/device_selector.hpp>

FALX_BEGIN_NAMESPACE

class platform : public detail::handle<platform> {
public:
  platform() : platform(device().get_platform()) {}
  template <class Selector, FALX_REQUIRES(detail::is_selector<Selector>)>
  explicit platform(const Selector &selector) : platform(device(selector).get_platform()) {}

  backend get_backend() const noexcept { return members().begin()->get_backend(); }
  FALX_UNSHARED std::vector<device> get_devices(info::device_type type = info::device_type::all) const {
    return detail::collect<std::vector<device>>(detail::falx_device_list(state_, type));
  }
  template <class Descriptor> FALX_UNSHARED typename Descriptor::return_type get_info() const {
    return detail::reader_for<Descriptor, platform>::read(
        detail::falx_platform_query(state_, Descriptor::key));
  }
  bool has(aspect wanted) const {
    for (const device &each : members())
      if (!each.has(wanted)) return false;
    return true;
  }
  bool has_extension(const std::string &name) const {
    for (const device &each : members())
      if (!each.has_extension(name)) return false;
    return true;
  }

  inline context khr_get_default_context() const;

  FALX_UNSHARED static std::vector<platform> get_platforms() {
    return detail::collect<std::vector<platform>>(detail::falx_platform_list());
  }

private:
  friend detail::internals;
  explicit platform(detail::counted state) : handle(std::move(state)) {}

  detail::list<device> members() const {
    return detail::list<device>(detail::falx_device_list(state_, info::device_type::all));
  }
};

inline platform device::get_platform() const {
  return detail::internals::make<platform>(detail::counted(detail::falx_device_platform(state_)));
}

FALX_END_NAMESPACE

template <> struct std::hash<sycl::platform> : sycl::detail::hash_by_state {};
