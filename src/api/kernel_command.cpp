#include "api/kernel_command.hpp"

#include "runtime/memory/device_variables.hpp"

namespace falx::api {

void kernel_command::use_bundle(const sycl::detail::bundle_handle &bundle) {
  if (!constants_.empty())
    raise(error_kind::invalid, "a command group that has set a specialization constant cannot use a kernel "
                               "bundle. Set the constant in the bundle.");
  for (const queue_state *queue : queues_)
    if (queue && queue->owner != bundle.get_context())
      raise(error_kind::invalid, "the kernel bundle has another context than the ",
            queue == queues_[0] ? "queue." : "secondary queue.");
  bundle_ = bundle;
}

constant_values &kernel_command::own_constants() {
  if (bundle_)
    raise(error_kind::invalid, "a command group that uses a kernel bundle has its specialization constants "
                               "in the bundle, not in the handler.");
  return constants_;
}

void kernel_command::check_support(const runtime::kernel &code, const queue_state &queue) const {
  runtime::device &target = queue.work->target();
  if (const std::string why = why_incompatible(code, handle_of(target)); !why.empty())
    fail(error_kind::kernel_not_supported, code.label(), " cannot run on ", target.label(), ": ", why,
         ". sycl::is_compatible tells in advance.");
  if (bundle_ && std::ranges::none_of(state_of(*bundle_).kernels, [&](const sycl::kernel_id &each) {
        return state_of(each).tag() == code.tag();
      }))
    fail(error_kind::kernel_not_supported, code.label(), " is not in the command group's kernel bundle.");
}

void kernel_command::set(runtime::kernel &code, const sycl::detail::kernel_call &call) {
  for (const queue_state *queue : queues_)
    if (queue) check_support(code, *queue);
  launch_ = {.code = bundle_ ? &state_of(*bundle_).version_of(code) : &code,
             .kind = call.kind,
             .dimensions = static_cast<unsigned>(call.dimensions),
             .arguments = {code.arguments(), code.description(), call.functor},
             .reduction_bytes = call.reduction_bytes};
  launch_block &block = launch_.arguments.launch();
  std::ranges::copy(call.global_size, block.global_size);
  std::ranges::copy(call.group_size, block.group_size);
  std::ranges::copy(call.global_offset, block.global_offset);
}

runtime::kernel_launch kernel_command::take_launch() {
  const constant_values &values = bundle_ ? state_of(*bundle_).constants : constants_;
  for (const runtime::used_constant &constant : launch_.code->arguments().used) {
    std::byte *place = launch_.arguments.data() + constant.offset;
    if (constant.variable_bytes > 0) {
      new (place) std::byte *(instance_of(constant.id, constant.variable_bytes, *queues_[0]->work));
      continue;
    }
    std::memcpy(place, values.find(constant.id), constant.bytes);
    std::memset(place + constant.bytes, 0, -constant.bytes % sizeof(uint64_t)); // whole words are folded
  }
  return std::move(launch_);
}

} // namespace falx::api
