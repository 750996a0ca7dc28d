// A device.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/detail/query.hpp>
#include <sycl/info.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi {
enum class peer_access { access_supported, atomics_supported };
namespace experimental {
enum class architecture : std::uint64_t;
enum class arch_category : std::uint32_t;
} // namespace experimental
} // namespace ext::oneapi

namespace detail {

template <class T> inline constexpr bool is_selector = std::is_invocable_r_v<int, const T &, const device &>;

// Throws if the selector rules out every device. A `context` has its own devices preferred.
template <class Selector> counted select_device(const Selector &selector, raw_handle context = {});

} // namespace detail

class device : public detail::handle<device> {
public:
  device() : handle(detail::object_in(detail::falx_device_select({}, nullptr, {}))) {}
  template <class Selector, FALX_REQUIRES(detail::is_selector<Selector>)>
  explicit device(const Selector &selector) : handle(detail::select_device(selector)) {}

  backend get_backend() const noexcept { return detail::falx_device_backend(state_); }
  bool is_cpu() const { return has(aspect::cpu); }
  bool is_gpu() const { return has(aspect::gpu); }
  bool is_accelerator() const { return has(aspect::accelerator); }
  inline platform get_platform() const;
  template <class Descriptor> FALX_UNSHARED typename Descriptor::return_type get_info() const {
    return detail::reader_for<Descriptor, device>::read(detail::falx_device_query(state_, Descriptor::key));
  }
  bool has(aspect wanted) const { return detail::falx_device_has(state_, wanted); }
  bool has_extension(const std::string &name) const {
    for (const char *each : detail::list<const char *>(detail::falx_device_query(state_, "extensions")))
      if (name == each) return true;
    return false;
  }

  template <info::partition_property How, FALX_REQUIRES(How == info::partition_property::partition_equally)>
  std::vector<device> create_sub_devices(std::size_t count) const {
    return split(How, &count, 1, {});
  }
  template <info::partition_property How, FALX_REQUIRES(How == info::partition_property::partition_by_counts)>
  std::vector<device> create_sub_devices(const std::vector<std::size_t> &counts) const {
    return split(How, counts.data(), counts.size(), {});
  }
  template <info::partition_property How,
            FALX_REQUIRES(How == info::partition_property::partition_by_affinity_domain)>
  std::vector<device> create_sub_devices(info::partition_affinity_domain domain) const {
    return split(How, nullptr, 0, domain);
  }

  bool ext_oneapi_can_access_peer(
      const device &peer, ext::oneapi::peer_access kind = ext::oneapi::peer_access::access_supported) const {
    const bool with_atomics = kind == ext::oneapi::peer_access::atomics_supported;
    return detail::checked(detail::falx_device_can_access(state_, peer.state_, with_atomics)).number != 0;
  }
  void ext_oneapi_enable_peer_access(const device &peer) const {
    detail::check(detail::falx_device_set_access(state_, peer.state_, true));
  }
  void ext_oneapi_disable_peer_access(const device &peer) const {
    detail::check(detail::falx_device_set_access(state_, peer.state_, false));
  }

  inline bool ext_oneapi_architecture_is(ext::oneapi::experimental::architecture wanted) const;
  inline bool ext_oneapi_architecture_is(ext::oneapi::experimental::arch_category wanted) const;

  FALX_UNSHARED static std::vector<device> get_devices(info::device_type type = info::device_type::all) {
    return detail::collect<std::vector<device>>(detail::falx_device_list({}, type));
  }

private:
  friend detail::internals;
  explicit device(detail::counted state) : handle(std::move(state)) {}

  FALX_UNSHARED std::vector<device> split(info::partition_property how, const std::size_t *counts,
                                          std::size_t count, info::partition_affinity_domain domain) const {
    return detail::collect<std::vector<device>>(
        detail::falx_device_split(state_, how, counts, count, domain));
  }
};

FALX_END_NAMESPACE

template <> struct std::hash<sycl::device> : sycl::detail::hash_by_state {};
