#include "api/context.hpp"

#include "api/device_info.hpp"

namespace falx::api {
namespace {

const runtime::device *original_of(const runtime::device *member) { return &member->original(); }

[[noreturn]] void refuse_mixed_platforms(const device_list &members) {
  std::map<std::string, device_list> groups;
  for (runtime::device *each : members) groups[each->facts().platform.name].push_back(each);
  const auto spell_group = [](const auto &group) {
    return concat("platform '", group.first,
                  "': ", join(group.second, ", ", std::mem_fn(&runtime::device::label)));
  };
  fail(error_kind::invalid,
       "a context's devices must share a platform. Make one context for each of these groups; buffers work "
       "across them.\n  ",
       join(groups, "\n  ", spell_group));
}

context_ptr make_context(const device_list &members) {
  if (members.empty())
    fail(error_kind::invalid, "a context needs at least one device, and the list is empty.");
  auto made = std::make_shared<context_state>();
  for (runtime::device *each : members) {
    if (&platform_of(*each) != &platform_of(*members.front())) refuse_mixed_platforms(members);
    if (std::ranges::count(made->devices, each) == 0) made->devices.push_back(each);
  }
  return made;
}

} // namespace

bool context_state::contains(const runtime::device &candidate) const {
  return std::ranges::count(devices, &candidate.original(), original_of) > 0 ||
         (candidate.parent() && contains(*candidate.parent()));
}

runtime::device &context_state::own(runtime::device &member) const {
  const auto found = std::ranges::find(devices, &member, original_of);
  return found == devices.end() ? member : **found;
}

context_ptr default_context(const runtime::device &member) {
  static auto &mutex = *new std::mutex;
  static auto &contexts = *new std::map<const runtime::platform *, context_ptr>;
  const runtime::platform &whole = platform_of(member);
  const std::scoped_lock lock(mutex);
  context_ptr &known = contexts[&whole];
  if (!known) known = make_context(whole.devices);
  return known;
}

extern "C" {

reply falx_context_make(const sycl::detail::context_request *request) {
  return guarded([&] {
    const auto whole = read_request(request);
    context_ptr made = make_context(devices_in(whole.devices));
    made->on_error = program_function(whole.on_error);
    made->properties = properties(whole.properties);
    return reply_with(std::move(made));
  });
}

raw_handle falx_context_first_device(raw_handle context) noexcept {
  return handle_of(*state_of<context_state>(context).devices.front());
}

reply falx_context_query(raw_handle context, const char *descriptor) {
  return guarded([&] {
    const device_list &members = state_of<context_state>(context).devices;
    if (std::string_view(descriptor) == sycl::info::context::devices::key) return reply_with_devices(members);
    // The others are descriptors of a device too, and those of a platform agree on them.
    return query_device(*members.front(), descriptor);
  });
}

property_set falx_context_properties(raw_handle context) noexcept {
  return state_of<context_state>(context).properties.lent();
}
}

} // namespace falx::api
