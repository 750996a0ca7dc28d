// What is behind the public handles, and the ways between the two.
#pragma once

#include "device/error.hpp"
#include "os/floating_point.hpp"
#include "runtime/discovery/visible_devices.hpp"
#include "runtime/scheduler/work_queue.hpp"

#include <sycl/context.hpp>
#include <sycl/queue.hpp>

namespace falx::api {

using sycl::detail::internals;

struct context_state {
  bool contains(const runtime::device &candidate) const {
    return std::ranges::count(devices, &candidate.original(), [](auto *each) { return &each->original(); }) >
               0 ||
           (candidate.parent() && contains(*candidate.parent()));
  }

  // The device itself, or its twin if this context has one.
  runtime::device &own(runtime::device &member) const {
    const auto found = std::ranges::find(devices, &member, [](auto *each) { return &each->original(); });
    return found == devices.end() ? member : **found;
  }

  std::vector<runtime::device *> devices;
  sycl::async_handler on_error;
  sycl::property_list properties;
  std::shared_ptr<void> made_from;                                 // a native context
  std::shared_ptr<const void> identity = std::make_shared<char>(); // its queues' commands keep this alive
};

struct queue_state {
  queue_state(sycl::context owner, runtime::device &target, sycl::async_handler on_error,
              sycl::property_list properties);
  queue_state(const queue_state &) = delete;
  queue_state &operator=(const queue_state &) = delete;
  ~queue_state();

  void handle(std::vector<std::exception_ptr> errors) const;

  sycl::context owner;
  sycl::async_handler on_error;
  sycl::property_list properties;
  std::shared_ptr<runtime::work_queue> work;
};

struct event_state {
  event_state() = default;
  event_state(const event_state &) = delete;
  event_state &operator=(const event_state &) = delete;
  ~event_state() {
    if (command) command->remove_observer();
  }

  runtime::command_ptr command; // null for a default-constructed event
  std::weak_ptr<queue_state> queue;
  std::vector<std::weak_ptr<void>> waits_for;
  runtime::command_ptr timed; // the kernel, where `command` is what the runtime does after it
  std::once_flag has_native;
  std::shared_ptr<fence> native;
  std::shared_ptr<void> made_from; // a list of OpenCL events
};

template <class State, class Handle> State &state_of(const Handle &handle) {
  return *static_cast<State *>(internals::state(handle).get());
}
inline runtime::device &state_of(const sycl::device &handle) { return state_of<runtime::device>(handle); }
inline runtime::platform &state_of(const sycl::platform &handle) {
  return state_of<runtime::platform>(handle);
}
inline context_state &state_of(const sycl::context &handle) { return state_of<context_state>(handle); }
inline event_state &state_of(const sycl::event &handle) { return state_of<event_state>(handle); }

inline queue_state &state_of(const sycl::queue &handle) { return state_of<queue_state>(handle); }

template <class Handle> Handle make_handle(std::shared_ptr<void> state) {
  return internals::make<Handle>(sycl::detail::shared_state{std::move(state)});
}
// Devices and platforms are never destroyed, so their handles count no references.
inline sycl::device handle_of(runtime::device &state) {
  return make_handle<sycl::device>({std::shared_ptr<void>(), &state.original()});
}
inline sycl::platform handle_of(runtime::platform &state) {
  return make_handle<sycl::platform>({std::shared_ptr<void>(), &state});
}
std::vector<sycl::device> handles_of(const std::vector<runtime::device *> &devices);

sycl::context default_context(runtime::device &member);

sycl::exception translate(const error &problem);

// Every call into the runtime that can fail goes through this.
template <class Action> decltype(auto) translating(Action action) {
  const auto modes = os::default_floating_point_modes();
  try {
    return action();
  } catch (const error &problem) {
    throw translate(problem);
  }
}

template <class... Parts> [[noreturn, gnu::cold]] void raise(error_kind kind, const Parts &...parts) {
  throw translate(error(kind, concat(parts...)));
}

} // namespace falx::api
