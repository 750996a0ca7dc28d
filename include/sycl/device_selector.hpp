// The standard device selectors. A selector scores a device; a negative score rules it out.
#pragma once

#include <sycl/aspect.hpp>
#include <sycl/detail/forward.hpp>

#include <functional>
#include <vector>

FALX_BEGIN_NAMESPACE

int default_selector_v(const device &candidate);
int cpu_selector_v(const device &candidate);
int gpu_selector_v(const device &candidate);
int accelerator_selector_v(const device &candidate);

namespace detail {

template <class T> inline constexpr bool is_selector = std::is_invocable_r_v<int, const T &, const device &>;

// Throws if the selector rules out every device.
device select_device(const std::function<int(const device &)> &selector);

struct aspect_filter {
  int operator()(const device &candidate) const;

  std::vector<aspect> required;
  std::vector<aspect> denied;
};

} // namespace detail

inline detail::aspect_filter aspect_selector(const std::vector<aspect> &required,
                                             const std::vector<aspect> &denied = {}) {
  return {required, denied};
}
template <aspect... Required, class... Aspects, FALX_REQUIRES((std::is_same_v<Aspects, aspect> && ...))>
detail::aspect_filter aspect_selector(Aspects... required) {
  return {{Required..., required...}, {}};
}

// The classes of SYCL 1.2.1.
class device_selector {
public:
  virtual ~device_selector();
  virtual int operator()(const device &candidate) const = 0;
  device select_device() const;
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
