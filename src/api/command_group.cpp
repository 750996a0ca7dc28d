#include "api/command_group.hpp"

#include "runtime/programs/images.hpp"

#include <utility>

namespace falx::api {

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
  if (state && state->use.storage && !is_required(state)) accessors_.push_back(accessor);
}

size_t command_group::reserve_local(size_t bytes, size_t alignment) {
  // Large blocks start where wide loads can use them. A total that overflows stays at the top, to be refused.
  alignment = std::max<size_t>(alignment, bytes >= 16 ? 16 : 1);
  const size_t offset = __builtin_elementwise_add_sat(local_bytes_, -local_bytes_ % alignment);
  local_bytes_ = __builtin_elementwise_add_sat(offset, bytes);
  return offset;
}

void command_group::claim_action() {
  if (std::exchange(has_action_, true))
    raise(error_kind::invalid, "a command group has one kernel, copy or host task, and this one has a "
                               "second. Submit each by itself.");
}

void command_group::set_kernel(const sycl::detail::kernel_call &call) {
  claim_action();
  runtime::kernel &code = translating([&]() -> auto & { return runtime::kernel_of(*call.kernel); });
  const kernel_description &description = code.description();
  kernel_ = {.code = &code,
             .kind = call.kind,
             .dimensions = static_cast<unsigned>(call.dimensions),
             .arguments = {call.functor, description.functor_size, description.functor_alignment},
             .reduction_bytes = call.reduction_bytes};
  launch_block &block = kernel_->arguments.launch();
  std::ranges::copy(call.global_size, block.global_size);
  std::ranges::copy(call.group_size, block.group_size);
  std::ranges::copy(call.global_offset, block.global_offset);
}

void command_group::set_host_task(std::function<void()> task) {
  claim_action();
  work_.host_work = std::move(task);
  data_on_host_ = true;
}

void command_group::set_operation(std::unique_ptr<runtime::operation> work) {
  claim_action();
  work_.device_work = std::move(work);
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
  return translating([&] { return state->use.storage->address(&queue_.target()); });
}

// The functor is gone by now, so a slot's state is only looked at once it is found among the required ones.
void command_group::patch_accessors(runtime::kernel_launch &launch) const {
  for (const accessor_position &position : launch.code->description().accessors) {
    auto &slot = *reinterpret_cast<accessor_slot *>(launch.arguments.functor() + position.offset);
    const auto *state = static_cast<const accessor_state *>(std::exchange(slot.host_state, nullptr));
    if (!state) continue;
    if (position.local_dimensions > 0) {
      if (launch.kind != launch_kind::nd_range)
        fail(error_kind::kernel_argument, launch.code->label(),
             " captures a local_accessor, which needs an nd_range.");
    } else if (!is_required(state) || state->for_host) {
      fail(error_kind::kernel_argument, launch.code->label(),
           " captures an accessor that is not a device accessor of its command group. ",
           "Make it with the handler, or pass a placeholder to handler::require.");
    } else {
      slot.location.address = state->use.storage->address(&queue_.target()) + state->use.begin;
    }
  }
}

void command_group::submit(event_state &result) {
  if (kernel_) {
    patch_accessors(*kernel_);
    kernel_->local_bytes = kernel_->kind == launch_kind::nd_range ? local_bytes_ : 0;
    work_.device_work = runtime::prepare_launch(queue_.target(), std::move(*kernel_));
  }
  work_.buffers.reserve(accessors_.size());
  for (const sycl::detail::accessor_handle &accessor : accessors_) {
    runtime::buffer_use &use = work_.buffers.emplace_back(state_of(accessor)->use);
    if (!data_on_host_ && !state_of(accessor)->for_host) use.place = &queue_.target();
    // A command with nothing to run leaves the contents as they were.
    if (!work_.device_work && !work_.host_work) use.discards = false;
  }
  result.command = queue_.submit(std::move(work_));
  result.waits_for = std::move(waits_for_);

  if (!owner_) return;
  const auto release_owner = std::make_shared<runtime::command>(runtime::command::kind::host, nullptr);
  release_owner->set_host_action([owner = std::move(owner_)] {});
  release_owner->depend_on(result.command);
  release_owner->release();
}

} // namespace falx::api
