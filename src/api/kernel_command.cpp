#include "api/kernel_command.hpp"

#include "runtime/checking.hpp"

namespace falx::api {
// The functor is gone by now, so a slot's state is only looked at once it is found among the required ones.
void add_buffers(runtime::kernel_launch &launch, std::span<const accessor_ref> required) {
  const std::vector<accessor_position> &positions = launch.code->description().accessors;
  launch.buffers.assign(positions.size(), {});
  for (const accessor_position &position : positions) {
    const auto &slot = *reinterpret_cast<accessor_slot *>(launch.arguments.functor() + position.offset);
    const accessor_state *state = accessor_in(slot.host_state);
    if (!state) continue;
    if (position.local_dimensions > 0) {
      if (launch.kind < launch_kind::nd_range)
        fail(error_kind::kernel_argument, launch.code->label(),
             " captures a local_accessor, which needs an nd_range.");
    } else if (std::ranges::find(required, state, &accessor_ref::get) == required.end() || state->for_host) {
      fail(error_kind::kernel_argument, launch.code->label(),
           " captures an accessor that is not a device accessor of its command group. ",
           "Make it with the handler, or pass a placeholder to handler::require.");
    } else {
      launch.buffers[&position - positions.data()] = {state->use.storage.get(), state->use.data};
    }
  }
}

void kernel_command::use_bundle(bundle_ptr bundle) {
  if (!constants_.empty())
    fail(error_kind::invalid, "a command group that has set a specialization constant cannot use a kernel "
                              "bundle. Set the constant in the bundle.");
  for (const queue_state *queue : queues_)
    if (queue && queue->owner != bundle->owner)
      fail(error_kind::invalid, "the kernel bundle has another context than the ",
           queue == queues_[0] ? "queue." : "secondary queue.");
  bundle_ = std::move(bundle);
}

constant_values &kernel_command::own_constants() {
  if (bundle_)
    fail(error_kind::invalid, "a command group that uses a kernel bundle has its specialization constants "
                              "in the bundle, not in the handler.");
  return constants_;
}

size_t kernel_command::reserve_local(size_t bytes, size_t alignment) {
  // Large blocks start where wide loads can use them. A total that overflows stays at the top, to be refused.
  alignment = std::max<size_t>(alignment, bytes >= 16 ? 16 : 1);
  const size_t offset = __builtin_elementwise_add_sat(local_bytes_, -local_bytes_ % alignment);
  local_bytes_ = __builtin_elementwise_add_sat(offset, bytes);
  if (runtime::is_checked()) local_extents_.push_back({offset, bytes, 0, nullptr});
  return offset;
}

void kernel_command::check_support(const runtime::kernel &code, const queue_state &queue) const {
  const runtime::device &target = queue.work->target();
  if (const std::string why = why_incompatible(code, target); !why.empty())
    fail(error_kind::kernel_not_supported, code.label(), " cannot run on ", target.label(), ": ", why,
         ". sycl::is_compatible tells in advance.");
  code.warn_if_left_out(target);
  if (bundle_ && std::ranges::count(bundle_->kernels, code.tag(), &runtime::kernel::tag) == 0)
    fail(error_kind::kernel_not_supported, code.label(), " is not in the command group's kernel bundle.");
}

runtime::kernel_launch kernel_command::record(const sycl::detail::kernel_call &call) const {
  runtime::kernel &code = runtime::kernel_of(*call.kernel).for_loaded_libraries();
  for (const queue_state *queue : queues_)
    if (queue) check_support(code, *queue);
  runtime::kernel_launch launch{.code = bundle_ ? &bundle_->version_of(code) : &code,
                                .kind = call.kind,
                                .dimensions = call.dimensions,
                                .arguments = {code.arguments(), code.description(), call.functor},
                                .reduction_bytes = call.reduction_bytes};
  launch_block &block = launch.arguments.launch();
  std::ranges::copy(call.global_size, block.global_size);
  std::ranges::copy(call.group_size, block.group_size);
  std::ranges::copy(call.global_offset, block.global_offset);
  return launch;
}

void kernel_command::add_constants(runtime::kernel_launch &launch) const {
  const constant_values &values = bundle_ ? bundle_->constants : constants_;
  for (const runtime::used_constant &constant : launch.code->arguments().used) {
    if (constant.variable_bytes > 0) continue;
    std::byte *place = launch.arguments.data() + constant.offset;
    std::memcpy(place, values.find(constant.id), constant.bytes);
    std::memset(place + constant.bytes, 0, -constant.bytes % sizeof(uint64_t)); // whole words are folded
  }
}

void kernel_command::complete(runtime::kernel_launch &launch, std::span<const accessor_ref> streams) {
  add_constants(launch);
  launch.code->write_addresses(launch.arguments.data());
  launch.local_bytes = launch.kind >= launch_kind::nd_range ? local_bytes_ : 0;
  launch.extents = std::move(local_extents_);
  if (!runtime::is_checked()) return;
  for (const accessor_ref &stream : streams)
    launch.extents.push_back({reinterpret_cast<uintptr_t>(stream->records.get()),
                              (stream->part.size[2] + 1) * sizeof(stream_record), 0, "a stream"});
}

} // namespace falx::api
