#include "api/state.hpp"

using namespace falx::api;
using falx::runtime::command;

FALX_BEGIN_NAMESPACE
namespace {

std::uint64_t answer(info::event_profiling::command_submit, command &timed) { return timed.submit_time(); }
std::uint64_t answer(info::event_profiling::command_start, command &timed) { return timed.start_time(); }
std::uint64_t answer(info::event_profiling::command_end, command &timed) { return timed.end_time(); }

void throw_asynchronous(const event &source) {
  if (const std::shared_ptr<queue_state> queue = state_of(source).queue.lock())
    queue->handle(queue->work->take_errors());
}

} // namespace

event::event() : handle({std::make_shared<event_state>()}) {}

backend event::get_backend() const noexcept {
  const auto &work = state_of(*this).command;
  if (work) return handle_of(work->queue()->target()).get_backend();
  try {
    return device().get_backend();
  } catch (const exception &) {
    return backend::native_cpu;
  }
}

std::vector<event> event::get_wait_list() const {
  std::vector<event> events;
  for (const std::weak_ptr<void> &each : state_of(*this).waits_for)
    if (std::shared_ptr<void> alive = each.lock()) events.push_back(make_handle<event>(std::move(alive)));
  return events;
}

void event::wait() const {
  if (const auto &work = state_of(*this).command) translating([&] { work->wait(); });
}

void event::wait_and_throw() const {
  wait();
  throw_asynchronous(*this);
  for (const event &earlier : get_wait_list()) throw_asynchronous(earlier);
}

void event::wait(const std::vector<event> &events) {
  for (const event &each : events) each.wait();
}

void event::wait_and_throw(const std::vector<event> &events) {
  wait(events);
  for (const event &each : events) each.wait_and_throw();
}

template <class Descriptor> typename Descriptor::return_type event::get_info() const {
  const auto &work = state_of(*this).command;
  const command::status status = work ? translating([&] { return work->poll(); }) : command::status::complete;
  return static_cast<info::event_command_status>(status);
}

template <class Descriptor> typename Descriptor::return_type event::get_profiling_info() const {
  const auto &work = state_of(*this).timed ? state_of(*this).timed : state_of(*this).command;
  if (!work || !work->queue()->options().profiling)
    raise(falx::error_kind::invalid,
          "this event has no profiling information. Make its queue with property::queue::enable_profiling.");
  return translating([&] { return answer(Descriptor(), *work); });
}

#define FALX_INSTANTIATE(name, type) template type event::get_info<info::event::name>() const;
FALX_EVENT_INFO(FALX_INSTANTIATE)
#define FALX_INSTANTIATE_PROFILING(name, type)                                                               \
  template type event::get_profiling_info<info::event_profiling::name>() const;
FALX_PROFILING_INFO(FALX_INSTANTIATE_PROFILING)

FALX_END_NAMESPACE
