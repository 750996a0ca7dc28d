// The standard device selectors. A selector scores a device; a negative score rules it out.
#pragma once

#include <sycl/device.hpp>

FALX_BEGIN_NAMESPACE

#define FALX_STANDARD_SELECTOR(name, type)                                                                   \
  inline int name(const device &candidate) {                                                                 \
    return detail::falx_device_score(detail::internals::state(candidate), info::device_type::type);          \
  }
FALX_STANDARD_SELECTOR(default_selector_v, all)
FALX_STANDARD_SELECTOR(cpu_selector_v, cpu)
FALX_STANDARD_SELECTOR(gpu_selector_v, gpu)
FALX_STANDARD_SELECTOR(accelerator_selector_v, accelerator)
#undef FALX_STANDARD_SELECTOR

namespace detail {

template <class Selector> const char *name_of_selector(const Selector &selector) {
  if constexpr (std::is_same_v<Selector, int(const device &)>) {
    if (&selector == &default_selector_v) return "the default selector";
    if (&selector == &cpu_selector_v) return "the CPU selector";
    if (&selector == &gpu_selector_v) return "the GPU selector";
    if (&selector == &accelerator_selector_v) return "the accelerator selector";
  }
  return "the program's selector";
}

template <class Selector> counted select_device(const Selector &selector, raw_handle context) {
  auto score = [&](void *argument) {
    auto &asked = *static_cast<scoring *>(argument);
    const auto candidate = internals::make<device>(counted::copy_of(asked.device));
    asked.score = selector(candidate);
  };
  return object_in(falx_device_select({{&score, nullptr}, &call_back<decltype(score)>},
                                      name_of_selector(selector), context));
}

template <class Aspects> struct aspect_filter {
  int operator()(const device &candidate) const {
    for (const aspect each : required)
      if (!candidate.has(each)) return -1;
    for (const aspect each : denied)
      if (candidate.has(each)) return -1;
    return default_selector_v(candidate);
  }

  Aspects required;
  Aspects denied;
};

} // namespace detail

template <class Aspects = std::vector<aspect>>
detail::aspect_filter<Aspects> aspect_selector(const detail::non_deduced<Aspects> &required,
                                               const detail::non_deduced<Aspects> &denied = {}) {
  return {required, denied};
}
template <aspect... Required, class... Aspects, FALX_REQUIRES((std::is_same_v<Aspects, aspect> && ...))>
detail::aspect_filter<std::vector<aspect>> aspect_selector(Aspects... required) {
  return {{Required..., required...}, {}};
}

// The classes of SYCL 1.2.1.
class device_selector {
public:
  virtual ~device_selector() = default;
  virtual int operator()(const device &candidate) const = 0;
  template <class Device = device> Device select_device() const { return Device(*this); }
};

#define FALX_SELECTOR_CLASS(name, function)                                                                  \
  class name : public device_selector {                                                                      \
  public:                                                                                                    \
    int operator()(const device &candidate) const override { return function(candidate); }                   \
  };
FALX_SELECTOR_CLASS(default_selector, default_selector_v)
FALX_SELECTOR_CLASS(cpu_selector, cpu_selector_v)
FALX_SELECTOR_CLASS(host_selector, cpu_selector_v)
FALX_SELECTOR_CLASS(gpu_selector, gpu_selector_v)
FALX_SELECTOR_CLASS(accelerator_selector, accelerator_selector_v)
#undef FALX_SELECTOR_CLASS

FALX_END_NAMESPACE
