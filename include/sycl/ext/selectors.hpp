// Selectors that take their choice as text.
#pragma once

#include <sycl/device_selector.hpp>

FALX_BEGIN_NAMESPACE

namespace detail::bases {

// Accepts a fixed set of devices.
class listed_selector : public device_selector {
public:
  int operator()(const device &candidate) const override {
    for (const device &each : accepted_)
      if (each == candidate) return default_selector_v(candidate);
    return -1;
  }

protected:
  explicit listed_selector(const reply &accepted) : accepted_(accepted) {}

private:
  list<device> accepted_;
};

} // namespace detail::bases

namespace ext::oneapi {

// BACKEND:TYPE:NUMBER,... where each part is optional, and the number counts the devices that match the rest.
// A malformed text throws errc::runtime.
class filter_selector : public sycl::detail::listed_selector {
public:
  explicit filter_selector(const std::string &filters)
      : listed_selector(sycl::detail::falx_device_filter(filters.c_str())) {}
  // It keeps no state between selections.
  void reset() const {}
};

} // namespace ext::oneapi

namespace ext::falx {

// uuid=PREFIX, pci=ADDRESS, name=SUBSTRING, freest or rank, as in FALX_DEVICE. It chooses when it is
// constructed, and a malformed text throws errc::invalid.
class selector : public sycl::detail::listed_selector {
public:
  explicit selector(const std::string &choice)
      : listed_selector(sycl::detail::falx_device_choose(choice.c_str())) {}
};

} // namespace ext::falx

FALX_END_NAMESPACE
