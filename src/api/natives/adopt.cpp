// From a back end's objects to SYCL's.
#include "api/event.hpp"
#include "api/natives/programs.hpp"
#include "backends/backends.hpp"

namespace falx::api {
namespace {

using sycl::detail::native_request;
namespace native_flag = sycl::detail::native_flag;

// Whether it is among the devices that follow a context or a queue in the request.
bool is_listed(native_access &natives, const native_request &request) {
  return std::count(request.objects + 1, request.objects + request.count, natives.device()) > 0;
}

// Those of the back end that the program sees. There is at least one.
template <class Matches> device_list find_devices(backend_kind origin, native_kind kind, Matches matches) {
  device_list found = all_devices();
  std::erase_if(found, [&](const runtime::device *each) {
    return each->facts().backend != origin || !each->path().natives || !matches(each->natives(origin));
  });
  if (found.empty())
    fail(error_kind::invalid, "the ", name_of(origin, kind), " belongs to no ", name_of(origin),
         " device that this program sees. 'falx devices' lists them, and ONEAPI_DEVICE_SELECTOR='",
         name_of(origin), ":*' also shows those that another back end serves better.");
  return found;
}

runtime::platform &adopt_platform(backend_kind origin, std::span<void *const> objects) {
  const auto is_on_it = [&](native_access &each) {
    return objects.empty() || each.platform().value_or(each.device()) == objects.front();
  };
  return platform_of(*find_devices(origin, native_kind::platform, is_on_it).front());
}

runtime::device &adopt_device(backend_kind origin, void *native) {
  runtime::device &found = *find_devices(origin, native_kind::device, [&](native_access &each) {
                              return each.device() == native;
                            }).front();
  found.natives(origin).enter();
  return found;
}

context_ptr adopt_context(backend_kind origin, void *native, const native_request &request) {
  auto made = std::make_shared<context_state>();
  for (runtime::device *each : find_devices(origin, native_kind::context, [&](native_access &natives) {
         return request.count > 1 ? is_listed(natives, request) : natives.is_device_of(native);
       }))
    made->devices.push_back(&each->in_context(native));
  native_access &natives = made->devices.front()->natives(origin);
  made->made_from = natives.keep(native_kind::context, native);
  made->on_error = program_function(request.on_error);
  natives.enter();
  return made;
}

std::shared_ptr<queue_state> adopt_queue(backend_kind origin, void *native, const native_request &request) {
  const context_ptr owner = share<context_state>(request.context);
  for (runtime::device *each : owner->devices) {
    if (!each->usable() || (request.count > 1 && !is_listed(each->natives(origin), request))) continue;
    std::optional<adopted_stream> adopted = each->natives(origin).adopt_stream(native);
    if (!adopted) continue;
    if (request.flags & native_flag::transfers_ownership) each->natives(origin).own_stream(*adopted->native);
    properties traits;
    if (adopted->in_order && !(request.flags & native_flag::out_of_order)) traits.add(property_key::in_order);
    if (adopted->profiling || (request.flags & native_flag::profiling))
      traits.add(property_key::enable_profiling);
    auto made = std::make_shared<queue_state>(owner, each->original(), program_function(request.on_error),
                                              traits, request.terminate);
    made->work->adopt_stream(std::move(adopted->native));
    return made;
  }
  fail(error_kind::invalid, "the ", name_of(origin, native_kind::queue),
       " is not in the native context of any device of the SYCL context. Create it after get_native on the "
       "device.");
}

// The command waits in a stream where that can be, and otherwise follows the driver's notices.
std::shared_ptr<event_state> adopt_events(backend_kind origin, std::span<void *const> objects,
                                          const context_state &owner, uint32_t flags) {
  runtime::device &target = *owner.devices.front();
  native_access &natives = target.natives(origin);
  std::vector<std::shared_ptr<fence>> fences;
  runtime::submission follower;
  for (void *each : objects) {
    const auto ended = std::make_shared<runtime::command>(runtime::command::kind::held, nullptr);
    if (natives.notify_when_reached(*fences.emplace_back(natives.adopt_event(each)),
                                    [ended] { ended->complete(); }))
      follower.dependencies.push_back(ended);
    if (flags & native_flag::transfers_ownership) natives.own_event(*fences.back());
  }
  if (follower.dependencies.empty())
    follower.work = runtime::native_action{[fences](stream &line) {
      for (const std::shared_ptr<fence> &each : fences) line.wait_for(each);
    }};
  else // they have ended by then, so this only reports those that failed
    follower.work = runtime::host_action{[fences] {
      for (const std::shared_ptr<fence> &each : fences) each->wait();
    }};
  auto made = std::make_shared<event_state>();
  std::call_once(made->has_natives, [&] { made->natives = std::move(fences); });
  made->command = runtime::submit_alone(target, std::move(follower));
  return made;
}

reply adopt_code(backend_kind origin, std::span<void *const> objects, const native_request &request) {
  const context_ptr owner = share<context_state>(request.context);
  native_access &natives = owner->devices.front()->natives(origin);
  const auto hand_over = [&](const native_object &kept) {
    if (request.flags & native_flag::transfers_ownership) natives.own_object(kept);
  };
  if (request.kind == native_kind::program) {
    const bundle_ptr made = adopt_programs(owner, devices_in(*request.devices), objects, request.state);
    std::ranges::for_each(made->programs, hand_over);
    return reply_with(made);
  }
  if (request.bundle.state) {
    const bundle_ptr home = share<bundle_state>(request.bundle);
    if (home->programs.size() != 1 ||
        natives.context() != home->owner->devices.front()->natives(origin).context())
      fail(error_kind::invalid, "make_kernel needs the bundle that make_kernel_bundle made of the kernel's "
                                "module, in the same context.");
    const native_object kernel = natives.keep(native_kind::kernel, objects.front());
    hand_over(kernel);
    return reply_with(std::make_shared<kernel_state>(home, nullptr, kernel));
  }
  if (request.devices) return reply_with(adopt_kernels(owner, devices_in(*request.devices), objects));
  device_list devices;
  for (const runtime::device *each : owner->devices) devices.push_back(&each->original());
  return reply_with(std::make_shared<kernel_state>(adopt_kernels(owner, devices, objects), nullptr,
                                                   natives.keep(native_kind::kernel, objects.front())));
}

reply adopt(const native_request &request) {
  const backend_kind origin = kind_of(request.origin);
  const std::span objects(request.objects, request.count);
  switch (request.kind) {
  case native_kind::platform: return reply_with(handle_of_immortal(&adopt_platform(origin, objects)));
  case native_kind::device: return reply_with(handle_of(adopt_device(origin, objects.front())));
  case native_kind::context: return reply_with(adopt_context(origin, objects.front(), request));
  case native_kind::queue: return reply_with(adopt_queue(origin, objects.front(), request));
  case native_kind::event:
    return reply_with(adopt_events(origin, objects, state_of<context_state>(request.context), request.flags));
  case native_kind::program:
  case native_kind::kernel: return adopt_code(origin, objects, request);
  case native_kind::memory:
  case native_kind::graph:
  case native_kind::sampler: break;
  }
  fail(error_kind::feature_not_supported, "no SYCL object can be made from such a native one.");
}

} // namespace

extern "C" reply falx_native_adopt(const native_request *request) {
  return guarded([&] { return adopt(read_request(request)); });
}

} // namespace falx::api
