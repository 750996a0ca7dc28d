// A device.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/device_selector.hpp>
#include <sycl/info.hpp>

FALX_BEGIN_NAMESPACE

#define SYCL_EXT_ONEAPI_PEER_ACCESS 1
namespace ext::oneapi {
enum class peer_access { access_supported, atomics_supported };
} // namespace ext::oneapi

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

  template <info::partition_property How, FALX_REQUIRES(How == info::partition_property::partition_equally)>
  std::vector<device> create_sub_devices(std::size_t count) const {
    return split_equally(count);
  }
  template <info::partition_property How, FALX_REQUIRES(How == info::partition_property::partition_by_counts)>
  std::vector<device> create_sub_devices(const std::vector<std::size_t> &counts) const {
    return split_by_counts(counts);
  }
  template <info::partition_property How,
            FALX_REQUIRES(How == info::partition_property::partition_by_affinity_domain)>
  std::vector<device> create_sub_devices(info::partition_affinity_domain domain) const {
    return split_by_domain(domain);
  }

  bool ext_oneapi_can_access_peer(
      const device &peer, ext::oneapi::peer_access kind = ext::oneapi::peer_access::access_supported) const;
  void ext_oneapi_enable_peer_access(const device &peer) const;
  void ext_oneapi_disable_peer_access(const device &peer) const;

  static std::vector<device> get_devices(info::device_type type = info::device_type::all);

private:
  friend detail::internals;
  explicit device(detail::shared_state state) : handle(std::move(state)) {}

  std::vector<device> split_equally(std::size_t count) const;
  std::vector<device> split_by_counts(std::vector<std::size_t> counts) const;
  std::vector<device> split_by_domain(info::partition_affinity_domain domain) const;
};

FALX_END_NAMESPACE

template <> struct std::hash<sycl::device> : sycl::detail::hash_by_state {};
