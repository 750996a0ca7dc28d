#include "api/state.hpp"

#include <map>

using namespace falx::api;

sycl::context falx::api::default_context(runtime::device &member) {
  static auto &mutex = *new std::mutex;
  static auto &contexts = *new std::map<runtime::platform *, sycl::context>;
  runtime::platform &whole = runtime::discover().platform_of(member);
  const std::scoped_lock lock(mutex);
  return contexts.try_emplace(&whole, handle_of(whole)).first->second;
}

FALX_BEGIN_NAMESPACE
namespace {

[[noreturn]] void refuse_mixed_platforms(const std::vector<device> &members) {
  std::map<std::string, std::vector<device>> groups;
  for (const device &each : members)
    groups[each.get_platform().get_info<info::platform::name>()].push_back(each);
  const auto spell_group = [](const auto &group) {
    return falx::concat(
        "platform '", group.first,
        "': ", falx::join(group.second, ", ", [](const device &each) { return state_of(each).label(); }));
  };
  raise(falx::error_kind::invalid,
        "a context's devices must share a platform. Make one context for each of these groups; buffers work "
        "across them.\n  ",
        falx::join(groups, "\n  ", spell_group));
}

detail::shared_state make_state(const std::vector<device> &members, const async_handler &on_error,
                                const property_list &properties) {
  if (members.empty())
    raise(falx::error_kind::invalid, "a context needs at least one device, and the list is empty.");
  auto state = std::make_shared<context_state>(context_state{{}, on_error, properties});
  for (const device &each : members) {
    if (each.get_platform() != members.front().get_platform()) refuse_mixed_platforms(members);
    if (std::ranges::count(state->devices, &state_of(each)) == 0) state->devices.push_back(&state_of(each));
  }
  return {state};
}

platform answer(info::context::platform, const context &subject) { return subject.get_platform(); }
std::vector<device> answer(info::context::devices, const context &subject) { return subject.get_devices(); }

// The devices of a platform agree on these.
#define FALX_FROM_DEVICE(name, type)                                                                         \
  type answer(info::context::name, const context &subject) {                                                 \
    return subject.get_devices().front().get_info<info::device::name>();                                     \
  }
FALX_MEMORY_MODEL_INFO(FALX_FROM_DEVICE)

} // namespace

context::context(const property_list &properties) : context(device(), properties) {}
context::context(const async_handler &on_error, const property_list &properties)
    : context(device(), on_error, properties) {}
context::context(const device &member, const property_list &properties)
    : context(member, async_handler(), properties) {}
context::context(const device &member, const async_handler &on_error, const property_list &properties)
    : context(std::vector{member}, on_error, properties) {}
context::context(const platform &whole, const property_list &properties)
    : context(whole.get_devices(), properties) {}
context::context(const platform &whole, const async_handler &on_error, const property_list &properties)
    : context(whole.get_devices(), on_error, properties) {}
context::context(const std::vector<device> &members, const property_list &properties)
    : context(members, async_handler(), properties) {}
context::context(const std::vector<device> &members, const async_handler &on_error,
                 const property_list &properties)
    : handle(make_state(members, on_error, properties)) {}

backend context::get_backend() const noexcept {
  return handle_of(*state_of(*this).devices.front()).get_backend();
}
platform context::get_platform() const { return get_devices().front().get_platform(); }
std::vector<device> context::get_devices() const { return handles_of(state_of(*this).devices); }
const property_list &context::properties() const { return state_of(*this).properties; }

template <class Descriptor> typename Descriptor::return_type context::get_info() const {
  return answer(Descriptor(), *this);
}

#define FALX_INSTANTIATE(name, type) template type context::get_info<info::context::name>() const;
FALX_CONTEXT_INFO(FALX_INSTANTIATE)

FALX_END_NAMESPACE
