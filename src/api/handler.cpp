// The calls of a handler.
#include "api/command_group.hpp"
#include "runtime/memory/device_variables.hpp"
#include "runtime/memory/usm.hpp"

namespace falx::api {
namespace {

using sycl::detail::memory_place;

void check_not_null(const void *pointer, size_t bytes, const char *role) {
  if (!pointer && bytes > 0)
    fail(error_kind::invalid, "the ", role, " of ", bytes,
         " bytes is a null pointer. An allocation that fails returns null.");
}

runtime::memory_operand bytes_at(const void *pointer, size_t bytes, const char *role) {
  check_not_null(pointer, bytes, role);
  runtime::check_within_allocation(pointer, bytes, role);
  return {.pointer = static_cast<std::byte *>(const_cast<void *>(pointer)), .runs = {{0, bytes}}};
}

// A pointer has as many bytes as the accessor on the other side.
runtime::recorded_copy record_copy(command_group &group, memory_place to, memory_place from, size_t bytes) {
  runtime::recorded_copy copy;
  if (from.accessor) copy.from = group.operand_for(accessor_in(*from.accessor), false);
  if (to.accessor) copy.to = group.operand_for(accessor_in(*to.accessor), true);
  if (!from.accessor)
    copy.from = bytes_at(from.pointer, to.accessor ? copy.to.size() : bytes, "source of a copy");
  if (!to.accessor) copy.to = bytes_at(to.pointer, copy.from.size(), "destination of a copy");
  if (copy.to.size() < copy.from.size())
    fail(error_kind::invalid, "the copy's source has ", copy.from.size(), " bytes, and its destination only ",
         copy.to.size(), ".");
  return copy;
}

runtime::action record_rows(const sycl::detail::rows_request &given) {
  const size_t pitch = std::min(given.to_pitch, given.from_pitch);
  if (given.width > pitch)
    fail(error_kind::invalid, "a 2D copy or fill has a width of ", given.width,
         ", which exceeds its pitch of ", pitch, ".");
  if (given.width == 0 || given.height == 0) return {};
  const size_t unit = given.element_size;
  if (std::max(given.to_pitch, given.from_pitch) > SIZE_MAX / unit / given.height)
    fail(error_kind::invalid, "a 2D copy or fill of ", given.height,
         " rows has more bytes than a size_t can count.");
  check_not_null(given.to, given.width * unit * given.height, "destination of a 2D copy or fill");
  check_not_null(given.from, given.width * unit * given.height, "source of a 2D copy");
  const auto span_with = [&](size_t pitch) { return ((given.height - 1) * pitch + given.width) * unit; };
  runtime::check_within_allocation(given.to, span_with(given.to_pitch), "destination of a 2D copy or fill");
  if (!given.fills)
    runtime::check_within_allocation(given.from, span_with(given.from_pitch), "source of a 2D copy");
  const auto *from = static_cast<const std::byte *>(given.from);
  runtime::rows_action action{{static_cast<std::byte *>(given.to), given.to_pitch * unit,
                               given.fills ? nullptr : from, given.from_pitch * unit, given.width * unit,
                               given.height}};
  if (given.fills) action.pattern.assign(from, from + unit);
  return action;
}

} // namespace

extern "C" {

void *falx_group_open(raw_handle queue, raw_handle secondary) noexcept {
  // Without these few bytes, no failure could be made either.
  // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new)
  return new command_group(queue, secondary);
}
void falx_group_close(void *group) noexcept { delete &group_in(group); }

reply falx_group_submit(void *group) {
  return guarded([&] { return reply_with(group_in(group).submit()); });
}

status falx_group_depend_on(void *group, handle_span events) {
  return catching([&] {
    for (const raw_handle each : each_of(events)) group_in(group).depend_on(each);
  });
}

status falx_group_require(void *group, uint64_t accessor) {
  return catching([&] { group_in(group).require(accessor_in(accessor)); });
}

status falx_group_launch(void *group, const sycl::detail::kernel_call *call) {
  return guarded([&] {
    const auto whole = read_request(call);
    if (whole.object.state)
      group_in(group).set_native_kernel(share<kernel_state>(whole.object), whole);
    else
      group_in(group).record(node_type::kernel, group_in(group).kernel().record(whole));
  });
}

status falx_group_set_argument(void *group, int index, memory_place value, size_t bytes, bool is_pointer) {
  return catching([&] {
    const auto *first = static_cast<const std::byte *>(value.pointer);
    native_kernel_argument argument{{first, first + bytes}, is_pointer};
    if (value.accessor) {
      accessor_state *state = accessor_in(*value.accessor);
      group_in(group).require(state);
      // A default-constructed accessor passes a null object.
      argument = state ? native_kernel_argument{.accessor = accessor_ref(*state)}
                       : native_kernel_argument{std::vector<std::byte>(sizeof(void *))};
    }
    group_in(group).native_arguments().insert_or_assign(index, std::move(argument));
  });
}

status falx_group_use_bundle(void *group, raw_handle bundle) {
  return catching([&] { group_in(group).kernel().use_bundle(share<bundle_state>(bundle)); });
}

status falx_group_set_constant(void *group, const void *id, const void *value, size_t bytes) {
  return catching([&] { group_in(group).kernel().own_constants().set(id, value, bytes); });
}

reply falx_group_find_constant(void *group, const void *id) {
  return catching([&] { return reply_with_address(group_in(group).kernel().own_constants().find(id)); });
}

status falx_group_run_task(void *group, sycl::detail::task_kind kind, sycl::detail::callback task) {
  return catching([&] { group_in(group).set_task(kind, program_function(task)); });
}

status falx_group_run_units(void *group, sycl::detail::callback work, size_t units) {
  return catching([&] { group_in(group).set_parallel_work(program_function(work), units); });
}

status falx_group_copy(void *group, memory_place to, memory_place from, size_t bytes, raw_handle kept) {
  return catching([&] {
    group_in(group).record(node_type::memcpy, record_copy(group_in(group), to, from, bytes));
    group_in(group).keep_until_complete(share(kept));
  });
}

status falx_group_fill(void *group, memory_place to, const void *pattern, size_t pattern_bytes,
                       size_t count) {
  return catching([&] {
    size_t bytes = 0;
    if (__builtin_mul_overflow(pattern_bytes, count, &bytes))
      fail(error_kind::invalid, "a fill of ", count, " times ", pattern_bytes,
           " bytes has more than a size_t can count.");
    const auto *first = static_cast<const std::byte *>(pattern);
    group_in(group).record(
        node_type::memfill,
        runtime::recorded_fill{to.accessor ? group_in(group).operand_for(accessor_in(*to.accessor), true)
                                           : bytes_at(to.pointer, bytes, "destination of a fill"),
                               {first, first + pattern_bytes}});
  });
}

status falx_group_set_bytes(void *group, void *to, int value, size_t bytes) {
  return catching([&] {
    group_in(group).record(node_type::memset,
                           runtime::recorded_fill{bytes_at(to, bytes, "destination of a fill"),
                                                  {static_cast<std::byte>(value)}});
  });
}

status falx_group_copy_rows(void *group, const sycl::detail::rows_request *request) {
  return catching([&] {
    group_in(group).record(node_type::memcpy, record_rows(read_request(request)));
    group_in(group).refuse_graphs("a 2D copy or fill");
  });
}

status falx_group_tag(void *group) {
  return catching([&] { group_in(group).set_profiling_tag(); });
}

status falx_group_hint(void *group, const void *memory, size_t bytes, const int *advice) {
  return catching([&] {
    if (!advice) check_not_null(memory, bytes, "start of a prefetch");
    group_in(group).record(
        advice ? node_type::memadvise : node_type::prefetch,
        runtime::hint_action{memory, bytes, advice ? std::optional(*advice) : std::nullopt});
  });
}

status falx_group_update_host(void *group, uint64_t accessor) {
  return catching([&] {
    group_in(group).require(accessor_in(accessor));
    group_in(group).set_host_update();
  });
}

status falx_group_barrier(void *group, bool after_all) {
  using runtime::barrier_kind;
  return catching([&] {
    group_in(group).set_barrier(after_all ? barrier_kind::after_all : barrier_kind::after_dependencies);
  });
}

reply falx_group_find_variable(void *group, const void *variable, size_t variable_bytes, size_t value_bytes,
                               size_t offset, size_t bytes) {
  return guarded([&] {
    if (offset > value_bytes || bytes > value_bytes - offset)
      fail(error_kind::invalid, "a copy of ", bytes, " bytes from offset ", offset, " exceeds the ",
           value_bytes, " bytes of its device_global.");
    group_in(group).refuse_graphs("a copy to or from a device_global");
    return reply_with_address(instance_of(variable, variable_bytes, group_in(group).queue()) + offset);
  });
}
}

} // namespace falx::api
