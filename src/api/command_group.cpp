#include "api/command_group.hpp"

#include "api/buffer_mutex.hpp"
#include "api/interop.hpp"
#include "api/stream.hpp"
#include "device/trace.hpp"
#include "runtime/check/checked_launch.hpp"
#include "runtime/scheduler/loose_ends.hpp"
#include "runtime/switches.hpp"

#include <utility>

namespace falx::api {
namespace {

// For the checker, once the accessors are patched. A local accessor's state may be gone by then.
void list_extents(runtime::kernel_launch &launch, const std::vector<sycl::detail::accessor_handle> &streams) {
  for (const accessor_position &position : launch.code->description().accessors) {
    const auto &slot = *reinterpret_cast<accessor_slot *>(launch.arguments.functor() + position.offset);
    const accessor_state *state = state_of(slot);
    if (state && position.local_dimensions == 0)
      launch.extents.push_back({reinterpret_cast<uintptr_t>(slot.location.address), state->use.data.size(),
                                state->use.storage->size() - state->use.data.size(), "an accessor's range"});
  }
  for (const sycl::detail::accessor_handle &stream : streams)
    launch.extents.push_back({reinterpret_cast<uintptr_t>(state_of(stream)->records.get()),
                              (state_of(stream)->part.size[2] + 1) * sizeof(stream_record), 0, "a stream"});
}

} // namespace

void command_group::depend_on(const sycl::event &earlier) {
  if (!state_of(earlier).command) return;
  work_.dependencies.push_back(state_of(earlier).command);
  waits_for_.emplace_back(internals::state(earlier));
}

bool command_group::is_required(const accessor_state *accessor) const {
  return std::ranges::any_of(accessors_, [&](const auto &each) { return state_of(each) == accessor; });
}

void command_group::require(const sycl::detail::accessor_handle &accessor) {
  const accessor_state *state = state_of(accessor);
  if (state && state->hold)
    raise(error_kind::invalid, "a command cannot use a host accessor. Make an accessor with the handler.");
  if (!state || !state->use.storage || is_required(state)) return;
  if (!state->for_host && state->use.whole.begin % sub_buffer_alignment != 0)
    raise(error_kind::invalid, "the sub-buffer starts ", state->use.whole.begin,
          " bytes into its parent, which is not a multiple of ", sub_buffer_alignment,
          " (info::device::mem_base_addr_align). Use a ranged accessor.");
  accessors_.push_back(accessor);
}

size_t command_group::reserve_local(size_t bytes, size_t alignment) {
  // Large blocks start where wide loads can use them. A total that overflows stays at the top, to be refused.
  alignment = std::max<size_t>(alignment, bytes >= 16 ? 16 : 1);
  const size_t offset = __builtin_elementwise_add_sat(local_bytes_, -local_bytes_ % alignment);
  local_bytes_ = __builtin_elementwise_add_sat(offset, bytes);
  if (runtime::is_checked()) local_extents_.push_back({offset, bytes, 0, nullptr});
  return offset;
}

void command_group::describe(trace::record::kind what, std::string name, std::string detail) {
  work_.traced_as = what;
  work_.name = std::move(name);
  work_.detail = std::move(detail);
}

void command_group::claim_action() {
  if (std::exchange(has_action_, true))
    raise(error_kind::invalid, "a command group has one kernel, copy or host task, and this one has a "
                               "second. Submit each by itself.");
}

kernel_command &command_group::claim_kernel() {
  claim_action();
  return kernel_;
}

void command_group::set_interop_task(std::function<void(sycl::interop_handle)> task) {
  claim_action();
  interop_task_ = std::move(task);
  data_on_host_ = target().facts().backend == backend_kind::opencl;
}

void command_group::set_native_kernel(const sycl::kernel &object, const sycl::detail::kernel_call &space) {
  claim_action();
  native_kernel_.emplace(object, space);
  data_on_host_ = true;
}

void command_group::set_host_task(std::function<void()> task) {
  claim_action();
  work_.host_work = std::move(task);
  data_on_host_ = true;
}

void command_group::set_operation(std::unique_ptr<runtime::operation> work, const char *name, size_t bytes) {
  claim_action();
  work_.device_work = std::move(work);
  if (trace::on(trace::records)) describe(trace::record::memory, name, std::to_string(bytes) + " bytes");
}

void command_group::set_barrier(runtime::barrier_kind kind) {
  claim_action();
  work_.barrier = kind;
}

void command_group::set_host_update() {
  claim_action();
  data_on_host_ = true;
}

std::byte *command_group::device_memory_of(const sycl::detail::accessor_handle &accessor) {
  const accessor_state *state = state_of(accessor);
  if (!state || !state->use.storage || state->for_host)
    raise(error_kind::invalid, "a copy or fill needs an accessor to a buffer, with target::device.");
  require(accessor);
  return translating([&] { return state->use.storage->address(&target()); });
}

// The functor is gone by now, so a slot's state is only looked at once it is found among the required ones.
void command_group::patch_accessors(runtime::kernel_launch &launch) const {
  const std::vector<accessor_position> &positions = launch.code->description().accessors;
  launch.buffers.resize(positions.size());
  for (const accessor_position &position : positions) {
    auto &slot = *reinterpret_cast<accessor_slot *>(launch.arguments.functor() + position.offset);
    const accessor_state *state = state_of(slot);
    if (!state) continue;
    if (position.local_dimensions > 0) {
      if (launch.kind < launch_kind::nd_range)
        fail(error_kind::kernel_argument, launch.code->label(),
             " captures a local_accessor, which needs an nd_range.");
    } else if (!is_required(state) || state->for_host) {
      fail(error_kind::kernel_argument, launch.code->label(),
           " captures an accessor that is not a device accessor of its command group. ",
           "Make it with the handler, or pass a placeholder to handler::require.");
    } else {
      slot.location.address = state->use.storage->address(&target()) + state->use.data.begin;
      launch.buffers[&position - positions.data()] = &*state->use.storage;
    }
  }
}

// A kernel that fills a stream waits for its printer, and a driver may run the kernel within the launch.
void command_group::add_printers() {
  for (const sycl::detail::accessor_handle &each : streams_)
    printers_.push_back(
        std::make_shared<stream_printer>(state_of(each)->records, state_of(each)->part.size[2]));
  if (!work_.device_work) return;
  const std::string *label = work_.device_work->kernel_label;
  work_.device_work =
      runtime::make_operation([printers = printers_, launch = std::move(work_.device_work)](stream &line) {
        for (const std::shared_ptr<stream_printer> &each : printers) each->before_launch();
        launch->run(line);
      });
  work_.device_work->kernel_label = label;
}

// The text is out before the command counts as complete, also for the destructors of its buffers.
void command_group::submit_printing(event_state &result, std::vector<runtime::buffer_use> buffers) {
  for (runtime::buffer_use &use : buffers) use.keep_only_order();
  result.timed = result.command;
  const auto print = [printers = std::move(printers_)] {
    for (const std::shared_ptr<stream_printer> &each : printers) each->after_kernel();
  };
  result.command = queue_.work->submit({.host_work = print,
                                        .dependencies = {result.timed},
                                        .buffers = std::move(buffers),
                                        .is_host_task = true});
  result.timed->remove_observer();
  static auto &unprinted = *new runtime::loose_ends;
  unprinted.add(result.command, {result.timed});
}

void command_group::prepare_kernel(bool prints) {
  runtime::kernel_launch launch = kernel_.take_launch();
  try {
    patch_accessors(launch);
  } catch (const error &problem) {
    if (problem.kind() != error_kind::memory_allocation) throw;
    fail(problem.kind(), launch.code->label(), ": ", problem.cause());
  }
  if (runtime::is_checked()) {
    launch.make_checker = check::make_checker;
    launch.extents = std::move(local_extents_);
    list_extents(launch, streams_);
  }
  launch.local_bytes = launch.kind >= launch_kind::nd_range ? local_bytes_ : 0;
  launch.prints = prints;
  if (trace::on(trace::records))
    describe(trace::record::kernel, launch.code->label(), runtime::spell_space(launch));
  work_.device_work = runtime::prepare_launch(target(), std::move(launch));
}

void command_group::submit(event_state &result) {
  if (native_kernel_)
    work_.host_work = cl::make_launch(native_kernel_->first, native_kernel_->second,
                                      std::move(native_arguments_), queue_.work);
  else if (!native_arguments_.empty())
    fail(error_kind::kernel_argument, "only an OpenCL kernel has an argument ",
         native_arguments_.begin()->first,
         " to set: a lambda or function object gets its values by capturing them.");
  const bool prints = kernel_.is_set() && !streams_.empty();
  if (kernel_.is_set()) prepare_kernel(prints);
  if (prints) add_printers();
  if (interop_task_) work_.host_work = with_interop_handle(std::move(interop_task_), queue_.work, accessors_);

  work_.is_host_task = work_.host_work != nullptr;
  if (work_.is_host_task && trace::on(trace::records)) describe(trace::record::host_task, "host task", "");

  std::vector<guarded_use> guarded;
  work_.buffers.reserve(accessors_.size());
  for (const sycl::detail::accessor_handle &accessor : accessors_) {
    const accessor_state &state = *state_of(accessor);
    work_.buffers.push_back(state.use_in(data_on_host_ || state.for_host ? nullptr : &target()));
    if (std::mutex *mutex = mutex_in(state.buffer_properties)) guarded.push_back({mutex, state.use});
  }
  // A command with nothing to run leaves the contents as they were.
  if (!work_.device_work && !work_.host_work)
    for (runtime::buffer_use &use : work_.buffers) use.discards = false;
  std::vector<runtime::buffer_use> buffers = prints ? work_.buffers : std::vector<runtime::buffer_use>();
  result.command = guarded.empty() ? queue_.work->submit(std::move(work_))
                                   : submit_under_mutexes(*queue_.work, std::move(work_), guarded);
  if (prints) submit_printing(result, std::move(buffers));
  result.waits_for = std::move(waits_for_);

  if (!owner_) return;
  const auto release_owner = std::make_shared<runtime::command>(runtime::command::kind::cleanup, nullptr);
  release_owner->set_host_action([owner = std::move(owner_)] {});
  release_owner->depend_on(result.command);
  release_owner->release();
}

} // namespace falx::api
