#include "api/command_group.hpp"
#include "runtime/memory/device_variables.hpp"

using namespace falx::api;
using falx::error_kind;
using falx::stream;
using falx::runtime::make_operation;

namespace {

// Bytes in order, in one or more runs.
struct scattered_bytes {
  std::byte *base;
  std::vector<byte_run> runs;

  size_t size() const {
    size_t total = 0;
    for (const byte_run &run : runs) total += run.bytes;
    return total;
  }
};

scattered_bytes bytes_of(command_group &group, const sycl::detail::accessor_handle &accessor, bool written) {
  std::byte *base = group.device_memory_of(accessor);
  if (written && !state_of(accessor)->use.writes)
    raise(error_kind::invalid, "the destination of a copy or fill is a read-only accessor.");
  return {base, state_of(accessor)->runs()};
}

void check_not_null(const void *pointer, size_t bytes, const char *role) {
  if (!pointer && bytes > 0)
    raise(error_kind::invalid, "the ", role, " of ", bytes,
          " bytes is a null pointer. An allocation that fails returns null.");
}

scattered_bytes bytes_at(const void *pointer, size_t bytes, const char *role) {
  check_not_null(pointer, bytes, role);
  return {static_cast<std::byte *>(const_cast<void *>(pointer)), {{0, bytes}}};
}

void set_copy(command_group &group, scattered_bytes from, scattered_bytes to) {
  if (to.size() < from.size())
    raise(error_kind::invalid, "the copy's source has ", from.size(), " bytes, and its destination only ",
          to.size(), ".");
  const size_t total = from.size();
  group.set_operation(make_operation([from = std::move(from), to = std::move(to)](stream &line) mutable {
                        auto target = to.runs.begin();
                        for (byte_run &source : from.runs)
                          while (source.bytes > 0) {
                            const size_t bytes = std::min(source.bytes, target->bytes);
                            line.copy(to.base + target->offset, from.base + source.offset, bytes);
                            source = {source.offset + bytes, source.bytes - bytes};
                            *target = {target->offset + bytes, target->bytes - bytes};
                            if (target->bytes == 0) ++target;
                          }
                      }),
                      "copy", total);
}

void set_fill(command_group &group, scattered_bytes to, const void *pattern, size_t pattern_bytes) {
  const auto *first = static_cast<const std::byte *>(pattern);
  const size_t total = to.size();
  group.set_operation(
      make_operation([to = std::move(to), pattern = std::vector(first, first + pattern_bytes)](stream &line) {
        for (const byte_run &run : to.runs)
          if (run.bytes > 0) line.fill(to.base + run.offset, pattern, run.bytes / pattern.size());
      }),
      "fill", total);
}

} // namespace

FALX_BEGIN_NAMESPACE

void handler::depends_on(detail::event_span events) {
  for (const event &earlier : events) state_of(*this).depend_on(earlier);
}

void handler::require(const detail::accessor_handle &placeholder) { state_of(*this).require(placeholder); }
void handler::set_kernel(const detail::kernel_call &call) {
  translating([&] { state_of(*this).claim_kernel().set(falx::runtime::kernel_of(*call.kernel), call); });
}

void handler::set_kernel(const kernel &object, const detail::kernel_call &space) {
  if (const falx::runtime::kernel *code = state_of(object).code)
    raise(error_kind::invalid, code->label(),
          " is the program's own, so it cannot be launched through a kernel object. Pass its lambda, after "
          "handler::use_kernel_bundle.");
  state_of(*this).set_native_kernel(object, space);
}

void handler::set_argument(int index, const detail::accessor_handle &value) {
  state_of(*this).require(value);
  state_of(*this).native_arguments().insert_or_assign(index, value);
}

void handler::set_argument(int index, const void *value, std::size_t bytes, bool is_pointer) {
  const auto *first = static_cast<const std::byte *>(value);
  state_of(*this).native_arguments().insert_or_assign(index,
                                                      cl::plain_argument{{first, first + bytes}, is_pointer});
}

void handler::use_kernel_bundle(const kernel_bundle<bundle_state::executable> &bundle) {
  state_of(*this).kernel().use_bundle(bundle);
}
void handler::set_constant(const void *id, const void *value, std::size_t bytes) {
  state_of(*this).kernel().own_constants().set(id, value, bytes);
}
const void *handler::find_constant(const void *id) const {
  return state_of(*this).kernel().own_constants().find(id);
}

void handler::set_interop_task(std::function<void(interop_handle)> task) {
  state_of(*this).set_interop_task(std::move(task));
}
void handler::set_host_task(std::function<void()> task) { state_of(*this).set_host_task(std::move(task)); }

void handler::memcpy(void *to, const void *from, std::size_t bytes) {
  set_copy(state_of(*this), bytes_at(from, bytes, "source of a copy"),
           bytes_at(to, bytes, "destination of a copy"));
}

void handler::fill_memory(void *to, const void *pattern, std::size_t pattern_bytes, std::size_t count) {
  set_fill(state_of(*this), bytes_at(to, pattern_bytes * count, "destination of a fill"), pattern,
           pattern_bytes);
}

void handler::prefetch(const void *memory, std::size_t bytes) {
  check_not_null(memory, bytes, "start of a prefetch");
  state_of(*this).set_operation(
      bytes > 0 ? make_operation([=](stream &line) { line.prefetch(memory, bytes); }) : nullptr, "prefetch",
      bytes);
}

void handler::mem_advise(const void *memory, std::size_t bytes, int advice) {
  state_of(*this).set_operation(
      bytes > 0 ? make_operation([=](stream &line) { line.advise(memory, bytes, advice); }) : nullptr,
      "mem_advise", bytes);
}

void handler::copy(const detail::accessor_handle &from, const detail::accessor_handle &to) {
  command_group &group = state_of(*this);
  set_copy(group, bytes_of(group, from, false), bytes_of(group, to, true));
}

void handler::copy_out(const detail::accessor_handle &from, void *to, std::shared_ptr<const void> owner) {
  command_group &group = state_of(*this);
  const scattered_bytes source = bytes_of(group, from, false);
  set_copy(group, source, bytes_at(to, source.size(), "destination of a copy"));
  group.keep_until_complete(std::move(owner));
}

void handler::copy_in(const void *from, const detail::accessor_handle &to,
                      std::shared_ptr<const void> owner) {
  command_group &group = state_of(*this);
  const scattered_bytes destination = bytes_of(group, to, true);
  set_copy(group, bytes_at(from, destination.size(), "source of a copy"), destination);
  group.keep_until_complete(std::move(owner));
}

void handler::fill_accessor(const detail::accessor_handle &to, const void *element) {
  const scattered_bytes destination = bytes_of(state_of(*this), to, true);
  set_fill(state_of(*this), destination, element, state_of(to)->part.element_size);
}

void handler::ext_oneapi_barrier() { state_of(*this).set_barrier(falx::runtime::barrier_kind::after_all); }

void handler::ext_oneapi_barrier(detail::event_span events) {
  depends_on(events);
  state_of(*this).set_barrier(falx::runtime::barrier_kind::after_dependencies);
}

void *handler::part_of(const void *variable, std::size_t variable_bytes, std::size_t value_bytes,
                       std::size_t offset, std::size_t bytes) {
  if (offset > value_bytes || bytes > value_bytes - offset)
    raise(error_kind::invalid, "a copy of ", bytes, " bytes from offset ", offset, " exceeds the ",
          value_bytes, " bytes of its device_global.");
  return translating([&] { return instance_of(variable, variable_bytes, state_of(*this).queue()) + offset; });
}

void handler::update_host(const detail::accessor_handle &source) {
  state_of(*this).require(source);
  state_of(*this).set_host_update();
}

FALX_END_NAMESPACE
