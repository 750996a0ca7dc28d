#include "api/interop.hpp"

#include "api/opencl/tasks.hpp"
#include "runtime/scheduler/timeline.hpp"

#include <sycl/interop.hpp>

namespace falx::api {
namespace {

struct interop_state {
  std::shared_ptr<runtime::work_queue> queue;
  std::vector<sycl::detail::accessor_handle> accessors;
  bool gave_stream = false;
  cl::task_memory opencl_memory;
};

native_access &natives_of(runtime::device &target, sycl::backend wanted = sycl::backend::cuda) {
  check_backend(target, wanted);
  return *target.engine().natives();
}

template <class Matches> sycl::device find_cuda_device(const char *what, Matches matches) {
  for (const sycl::device &each : sycl::device::get_devices())
    if (each.get_backend() == sycl::backend::cuda && state_of(each).usable() &&
        translating([&] { return matches(natives_of(state_of(each))); }))
      return each;
  raise(error_kind::invalid, "the ", what,
        " belongs to no CUDA device that this program sees. 'falx devices' lists them.");
}

// A command on a queue of its own, so that it holds up no other.
runtime::command_ptr submit_alone(runtime::device &target, std::unique_ptr<runtime::operation> work) {
  return std::make_shared<runtime::work_queue>(target, runtime::queue_options{})
      ->submit({std::move(work), nullptr, {}, {}});
}

// Only a command that is in a stream has a place there; any other is waited for.
std::shared_ptr<fence> fence_for(runtime::command &work) {
  if (work.is_issued())
    if (std::shared_ptr<fence> after = work.line()->fence_after(work)) return after;
  work.wait();
  std::shared_ptr<fence> reached;
  const auto record =
      submit_alone(work.queue()->target(),
                   runtime::make_operation([&](stream &line) { reached = line.insert_fence(false); }));
  record->wait();
  record->remove_observer();
  return reached;
}

} // namespace

void check_backend(const runtime::device &target, sycl::backend wanted) {
  if (target.facts().backend != static_cast<backend_kind>(wanted))
    fail(error_kind::backend_mismatch, "the native object was asked of the back end '",
         name_of(static_cast<backend_kind>(wanted)), "', and its device is ", target.label(), ".");
}

fence &native_fence_of(event_state &state) {
  std::call_once(state.has_native, [&] {
    if (!state.native) state.native = fence_for(*state.command);
  });
  return *state.native;
}

std::function<void()> with_interop_handle(std::function<void(sycl::interop_handle)> task,
                                          std::shared_ptr<runtime::work_queue> queue,
                                          std::vector<sycl::detail::accessor_handle> accessors) {
  return [task = std::move(task), state = interop_state{std::move(queue), std::move(accessors)}]() mutable {
    if (native_access *natives = state.queue->target().engine().natives()) natives->context();
    task(internals::make<sycl::interop_handle>(&state));
    if (state.gave_stream) state.queue->mark_shared_timeline()->wait();
    state.opencl_memory.finish(*state.queue);
  };
}

} // namespace falx::api

using namespace falx::api;
using falx::error_kind;

FALX_BEGIN_NAMESPACE

namespace {
interop_state &state_of(const interop_handle &handle) {
  return *static_cast<interop_state *>(internals::state(handle));
}
} // namespace

backend interop_handle::get_backend() const noexcept {
  return handle_of(state_of(*this).queue->target()).get_backend();
}

void *interop_handle::native_memory(backend wanted, const detail::accessor_handle &source) const {
  const accessor_state *accessor = falx::api::state_of(source);
  const auto is_it = [&](const detail::accessor_handle &each) {
    return falx::api::state_of(each) == accessor;
  };
  if (std::ranges::none_of(state_of(*this).accessors, is_it) || accessor->for_host)
    raise(error_kind::invalid, "get_native_mem needs a device accessor of the host task's command group. "
                               "Pass a placeholder to handler::require.");
  falx::runtime::device &target = state_of(*this).queue->target();
  return translating([&]() -> void * {
    if (wanted == backend::opencl)
      return state_of(*this).opencl_memory.find(*state_of(*this).queue, *accessor);
    natives_of(target, wanted);
    return accessor->use.storage->address(&target) + accessor->use.whole.begin;
  });
}

void *interop_handle::native_stream(backend wanted) const {
  return translating([&] {
    check_backend(state_of(*this).queue->target(), wanted);
    state_of(*this).gave_stream = true;
    return state_of(*this).queue->share_timeline().native();
  });
}

int interop_handle::native_device(backend wanted) const {
  return translating([&] { return natives_of(state_of(*this).queue->target(), wanted).device(); });
}

void *interop_handle::opencl_device() const {
  return translating([&] { return cl::native_device(state_of(*this).queue->target()); });
}

void *interop_handle::native_context(backend wanted) const {
  falx::runtime::device &target = state_of(*this).queue->target();
  return translating([&] {
    return wanted == backend::opencl ? cl::native_context(target) : natives_of(target, wanted).context();
  });
}

namespace detail {

using falx::api::raise;
using falx::api::state_of;
using cuda = interop<backend::cuda>;

int cuda::native(const device &object) {
  return translating([&] { return natives_of(state_of(object)).device(); });
}

std::vector<int> cuda::native(const platform &object) {
  std::vector<int> devices;
  for (const device &each : object.get_devices()) devices.push_back(native(each));
  return devices;
}

std::vector<CUctx_st *> cuda::native(const context &object) {
  std::vector<CUctx_st *> contexts;
  for (falx::runtime::device *each : state_of(object).devices)
    contexts.push_back(static_cast<CUctx_st *>(translating([&] { return natives_of(*each).context(); })));
  if (auto *given = static_cast<CUctx_st *>(state_of(object).made_from.get());
      given && given != contexts.front())
    contexts.push_back(given);
  return contexts;
}

CUstream_st *cuda::native(const queue &object) {
  return translating([&] {
    natives_of(state_of(object).work->target()).context();
    return static_cast<CUstream_st *>(state_of(object).work->share_timeline().native());
  });
}

CUevent_st *cuda::native(const event &object) {
  event_state &state = state_of(object);
  if (!state.command) raise(error_kind::backend_mismatch, "a default-constructed event has no native event.");
  return translating([&] {
    natives_of(state.command->queue()->target());
    return static_cast<CUevent_st *>(native_fence_of(state).native());
  });
}

device cuda::adopt(int native) {
  return find_cuda_device("CUdevice", [&](falx::native_access &each) { return each.device() == native; });
}

context cuda::adopt(CUctx_st *native, const async_handler &on_error) {
  context result(
      find_cuda_device("CUcontext", [&](falx::native_access &each) { return each.is_device_of(native); }),
      on_error);
  state_of(result).made_from = {std::shared_ptr<void>(), native};
  cuda::native(result);
  return result;
}

queue cuda::adopt(CUstream_st *native, const context &owner, const async_handler &on_error) {
  for (falx::runtime::device *each : state_of(owner).devices)
    if (auto line = translating([&] { return natives_of(*each).adopt_stream(native); })) {
      queue result(owner, handle_of(*each), on_error, property::queue::in_order());
      state_of(result).work->adopt_timeline(each->adopt_timeline(std::move(line)));
      return result;
    }
  raise(error_kind::invalid, "the CUstream is not in the primary context of any device of the SYCL context. "
                             "Create it after get_native on the device, or with CUDA's runtime API.");
}

event cuda::adopt(CUevent_st *native, const context &owner) {
  falx::runtime::device &target = *state_of(owner).devices.front();
  auto state = std::make_shared<event_state>();
  translating([&] {
    state->native = natives_of(target).adopt_event(native);
    state->command = submit_alone(
        target, falx::runtime::make_operation([&](falx::stream &line) { line.wait_for(state->native); }));
  });
  return make_handle<event>(std::move(state));
}

} // namespace detail

FALX_END_NAMESPACE
