// Where a program with ThreadSanitizer or MemorySanitizer enters and leaves the library. No other calls
// these.
#include "api/accessor_state.hpp"
#include "os/sanitizers.hpp"
#include "runtime/memory/usm.hpp"
#include "runtime/scheduler/sanitizer_notes.hpp"

namespace falx::api {
namespace {

// A driver gives memory out again without the sanitizer's allocator, which would forget its past.
char driver_heap;

bool is_from_driver(const void *memory) {
  const auto found = runtime::find_usm(memory);
  return found && !found->owner->facts().uses_host_memory;
}

bool is_host_accessor(uint64_t accessor) { return accessor_in(accessor) && accessor_in(accessor)->hold; }

bool submits(std::string_view function) {
  return function == "falx_group_submit" || function.starts_with("falx_mkl_");
}

bool waits(std::string_view function) {
  return function == "falx_queue_wait" || function == "falx_queue_is_empty" ||
         function == "falx_event_wait" || function == "falx_event_query";
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

bool falx_sanitizer_enter_library(const char *name, void *argument) noexcept {
  const bool was_in_library = os::set_in_library(true);
  const std::string_view function = name;
  if (submits(function))
    runtime::note_submission();
  else if (function == "falx_adopt")
    runtime::note_adopted(argument);
  else if (function == "falx_group_run_graph")
    runtime::note_graph_execution();
  else if (function == "falx_accessor_release" && is_host_accessor(reinterpret_cast<uintptr_t>(argument)))
    runtime::note_host_work_done();
  else if (function == "falx_usm_free" && is_from_driver(argument))
    os::annotate_release(&driver_heap);
  return was_in_library;
}

void falx_sanitizer_leave_library(const char *name, void *argument, bool was_in_library) noexcept {
  const std::string_view function = name;
  if (waits(function) || (function == "falx_accessor_make" &&
                          is_host_accessor(static_cast<accessor_slot *>(argument)->host_state)))
    runtime::note_wait();
  else if (function == "falx_usm_allocate")
    os::annotate_acquire(&driver_heap);
  else if (function == "falx_mkl_sparse_init" && argument)
    os::mark_initialised(argument, sizeof(void *));
  os::set_in_library(was_in_library);
}

bool falx_sanitizer_enter_callback(const void *object) noexcept {
  runtime::note_callback_start(object);
  return os::set_in_library(false);
}

void falx_sanitizer_leave_callback(bool was_in_library) noexcept {
  os::set_in_library(was_in_library);
  runtime::note_host_work_done();
}
}
#pragma GCC visibility pop

} // namespace falx::api
