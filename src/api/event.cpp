#include "api/event.hpp"

#include "api/device_selector.hpp"

namespace falx::api {
namespace {

runtime::command &profiled_command(const event_state &event) {
  if (!event.is_profiled)
    fail(error_kind::invalid,
         "this event has no profiling information. Make its queue with property::queue::enable_profiling.");
  return event.timed ? *event.timed : *event.command;
}

uint64_t event_command_submit(const event_state &event) { return profiled_command(event).submit_time(); }
uint64_t event_command_start(const event_state &event) {
  return event.is_instant ? profiled_command(event).end_time() : profiled_command(event).start_time();
}
uint64_t event_command_end(const event_state &event) { return profiled_command(event).end_time(); }

sycl::info::event_command_status event_command_execution_status(const event_state &event) {
  return static_cast<sycl::info::event_command_status>(event.command ? event.command->poll()
                                                                     : runtime::command::status::complete);
}

std::vector<std::shared_ptr<event_state>> wait_list_of(const event_state &event) {
  std::vector<std::shared_ptr<event_state>> alive;
  for (const std::weak_ptr<event_state> &each : event.waits_for)
    if (std::shared_ptr<event_state> earlier = each.lock()) alive.push_back(std::move(earlier));
  return alive;
}

void throw_asynchronous(const event_state &event) {
  if (const std::shared_ptr<queue_state> queue = event.queue.lock())
    queue->handle(queue->work->take_errors());
}

} // namespace

extern "C" {

raw_handle falx_event_make() noexcept { return give(std::make_shared<event_state>()); }

sycl::backend falx_event_backend(raw_handle event) noexcept try {
  const runtime::command_ptr &work = state_of<event_state>(event).command;
  return backend_of(work ? work->queue()->target() : default_device());
} catch (const error &) {
  return sycl::backend::native_cpu;
}

reply falx_event_wait_list(raw_handle event) {
  return catching([&] { return reply_with(wait_list_of(state_of<event_state>(event))); });
}

status falx_event_wait(handle_span events, bool and_throw) {
  const status waited = guarded([&] {
    for (const raw_handle each : each_of(events))
      if (const runtime::command_ptr &work = state_of<event_state>(each).command) work->wait();
  });
  if (waited.failure.state || !and_throw) return waited;
  return catching([&] {
    for (const raw_handle each : each_of(events)) {
      throw_asynchronous(state_of<event_state>(each));
      for (const auto &earlier : wait_list_of(state_of<event_state>(each))) throw_asynchronous(*earlier);
    }
  });
}

reply falx_event_query(raw_handle event, const char *descriptor) {
  return guarded([&] {
#define FALX_EVENT_ROW(name, type)                                                                           \
  {#name, [](const event_state &asked) { return reply_with(event_##name(asked)); }},
    static const auto &queries = *new query_table<const event_state &>{
        FALX_EVENT_INFO(FALX_EVENT_ROW) FALX_PROFILING_INFO(FALX_EVENT_ROW)};
    return find_query(queries, descriptor)(state_of<event_state>(event));
  });
}
}

} // namespace falx::api
