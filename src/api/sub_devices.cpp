// Splitting devices, and access between them.
#include "api/state.hpp"

using namespace falx::api;
using falx::error_kind;
using falx::runtime::partition;

FALX_BEGIN_NAMESPACE
namespace {

std::size_t units_to_split(const device &subject) {
  const std::size_t units = subject.get_info<info::device::partition_max_sub_devices>();
  if (units == 0)
    raise(error_kind::feature_not_supported, state_of(subject).label(), " cannot be split into sub-devices.");
  return units;
}

std::vector<device> split(const device &subject, const partition &how) {
  return handles_of(translating([&] { return state_of(subject).split(how); }));
}

void set_peer_access(const device &own, const device &peer, bool enabled) {
  const std::string pair = falx::concat("from ", state_of(own).label(), " to ", state_of(peer).label());
  if (enabled && !own.ext_oneapi_can_access_peer(peer))
    raise(error_kind::feature_not_supported, "there is no peer access ", pair,
          ". Copies between them still work.");
  if (!own.ext_oneapi_can_access_peer(peer))
    raise(error_kind::invalid, "peer access ", pair, " is not enabled.");
  try {
    state_of(own).engine().set_peer_access(state_of(peer).engine(), enabled);
  } catch (const falx::error &problem) {
    raise(problem.kind(), pair, ": ", problem.cause(), ".");
  }
}

} // namespace

std::vector<device> device::split_equally(std::size_t count) const {
  const std::size_t units = units_to_split(*this);
  if (count == 0 || count > units)
    raise(error_kind::invalid, "sub-devices of ", count, " compute units cannot be made from the ", units,
          " of ", state_of(*this).label(), ".");
  return split(*this, {partition::method::equally, std::vector(units / count, count)});
}

std::vector<device> device::split_by_counts(std::vector<std::size_t> counts) const {
  const std::size_t units = units_to_split(*this);
  std::erase(counts, 0);
  std::size_t total = 0;
  for (const std::size_t count : counts) total = __builtin_elementwise_add_sat(total, count);
  if (total > units)
    raise(error_kind::invalid, "the sub-devices need ", total, " compute units, and ",
          state_of(*this).label(), " has ", units, ".");
  return split(*this, {partition::method::by_counts, std::move(counts)});
}

std::vector<device> device::split_by_domain(info::partition_affinity_domain domain) const {
  const auto domains = get_info<info::device::partition_affinity_domains>();
  if (std::ranges::count(domains, domain) == 0)
    raise(error_kind::feature_not_supported, state_of(*this).label(),
          " does not span several affinity domains of that kind. info::device::partition_affinity_domains "
          "lists those that it does.");
  if (domain == info::partition_affinity_domain::next_partitionable) domain = domains.front();
  return split(
      *this,
      {partition::method::by_affinity, {}, static_cast<falx::affinity_domain>(static_cast<int>(domain) - 1)});
}

bool device::ext_oneapi_can_access_peer(const device &peer, ext::oneapi::peer_access kind) const {
  const falx::runtime::device &own = state_of(*this);
  if (peer == *this || peer.get_platform() != get_platform() || !own.usable() || !state_of(peer).usable())
    return false;
  return translating([&] {
    return own.engine().can_access(state_of(peer).engine(),
                                   kind == ext::oneapi::peer_access::atomics_supported);
  });
}

void device::ext_oneapi_enable_peer_access(const device &peer) const { set_peer_access(*this, peer, true); }
void device::ext_oneapi_disable_peer_access(const device &peer) const { set_peer_access(*this, peer, false); }

FALX_END_NAMESPACE
