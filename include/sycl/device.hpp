// A device.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/device_selector.hpp>
#include <sycl/info.hpp>

FALX_BEGIN_NAMESPACE

class device : public detail::handle<device> {
public:
  device();
  template <class Selector, FALX_REQUIRES(detail::is_selector<Selector>)>
  explicit device(const Selector &selector) : device(detail::select_device(std::cref(selector))) {}

  backend get_backend() const noexcept;
  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  platform get_platform() const;
  template <class Descriptor> typename Descriptor::return_type get_info() const;
  bool has(aspect wanted) const;
  bool has_extension(const std::string &name) const;

  static std::vector<device> get_devices(info::device_type type = info::device_type::all);

private:
  friend detail::internals;
  explicit device(detail::shared_state state) : handle(std::move(state)) {}
};

FALX_END_NAMESPACE

template <> struct std::hash<sycl::device> : sycl::detail::hash_by_state {};
