#include "api/command_group.hpp"
#include "runtime/scheduler/host_threads.hpp"

#include <sycl/ext/oneapi/queue_properties.hpp>

using namespace falx::api;

namespace {

falx::runtime::queue_options options_from(const sycl::property_list &properties) {
  namespace oneapi = sycl::ext::oneapi::property::queue;
  const bool low = properties.has_property<oneapi::priority_low>();
  const bool high = properties.has_property<oneapi::priority_high>();
  if (low + high + properties.has_property<oneapi::priority_normal>() > 1)
    raise(falx::error_kind::invalid, "the queue is given several priorities. Keep one.");
  namespace intel = sycl::ext::intel::property::queue;
  if (properties.has_property<intel::immediate_command_list>() &&
      properties.has_property<intel::no_immediate_command_list>())
    raise(falx::error_kind::invalid,
          "the queue is given both immediate_command_list and no_immediate_command_list. Keep one.");
  const bool profiling = properties.has_property<sycl::property::queue::enable_profiling>();
  if (profiling && properties.has_property<oneapi::discard_events>())
    raise(falx::error_kind::invalid,
          "a queue that discards its events cannot profile them. Drop one of the two properties.");
  return {.in_order = properties.has_property<sycl::property::queue::in_order>(),
          .profiling = profiling,
          .priority = high ? falx::stream_priority::high : falx::stream_priority::normal};
}

} // namespace

queue_state::queue_state(sycl::context owner, runtime::device &target, sycl::async_handler on_error,
                         sycl::property_list properties)
    : owner(std::move(owner)), on_error(std::move(on_error)), properties(std::move(properties)) {
  const std::vector<runtime::device *> &members = state_of(this->owner).devices;
  if (!state_of(this->owner).contains(target))
    raise(error_kind::invalid, target.label(), " is not in the queue's context, which has ",
          join(members, ", ", [](const runtime::device *each) { return each->label(); }), ".");
  translating([&] { target.engine(); }); // throws if it cannot run kernels
  translating(runtime::reserve_host_thread);
  runtime::queue_options options = options_from(this->properties);
  options.context = state_of(this->owner).identity;
  work = std::make_shared<runtime::work_queue>(state_of(this->owner).own(target), options);
  work->open();
  translating([&] { runtime::prepare_kernels(work->target()); });
}

queue_state::~queue_state() {
  run_or_report([&] { handle(work->close()); });
}

void queue_state::handle(std::vector<std::exception_ptr> errors) const {
  if (errors.empty()) return;
  for (std::exception_ptr &each : errors) {
    try {
      translating([&] { std::rethrow_exception(each); });
    } catch (...) {
      each = std::current_exception();
    }
  }
  if (const sycl::async_handler &chosen = on_error ? on_error : state_of(owner).on_error) {
    chosen(internals::make<sycl::exception_list>(std::move(errors)));
    return;
  }
  report(std::runtime_error("a queue without an async_handler has asynchronous errors:"));
  for (const std::exception_ptr &each : errors) run_or_report([&] { std::rethrow_exception(each); });
  std::terminate();
}

FALX_BEGIN_NAMESPACE
namespace {

context answer(info::queue::context, const queue &subject) { return subject.get_context(); }
device answer(info::queue::device, const queue &subject) { return subject.get_device(); }

} // namespace

queue::queue(const property_list &properties) : queue(device(), properties) {}
queue::queue(const async_handler &on_error, const property_list &properties)
    : queue(device(), on_error, properties) {}
queue::queue(const device &target, const property_list &properties)
    : queue(target, async_handler(), properties) {}
queue::queue(const device &target, const async_handler &on_error, const property_list &properties)
    : queue(default_context(state_of(target)), target, on_error, properties) {}
queue::queue(const context &owner, const device &target, const property_list &properties)
    : queue(owner, target, async_handler(), properties) {}
queue::queue(const context &owner, const device &target, const async_handler &on_error,
             const property_list &properties)
    : handle({std::make_shared<queue_state>(owner, state_of(target), on_error, properties)}) {}

device queue::select_in(const context &owner, const std::function<int(const device &)> &selector) {
  // As the specification has it, the choice is among all devices, and must then lie in the context.
  device best = detail::select_device(selector);
  for (const device &member : owner.get_devices())
    if (selector(member) == selector(best)) return member;
  return best;
}

backend queue::get_backend() const noexcept { return get_device().get_backend(); }
context queue::get_context() const { return state_of(*this).owner; }
device queue::get_device() const { return handle_of(state_of(*this).work->target()); }
bool queue::is_in_order() const { return state_of(*this).work->options().in_order; }
const property_list &queue::properties() const { return state_of(*this).properties; }

event queue::submit_group(void (*build)(void *function, handler &group), void *function,
                          const queue *secondary) {
  command_group group(state_of(*this), secondary ? &state_of(*secondary) : nullptr);
  auto builder = internals::make<handler>(&group);
  build(function, builder);
  auto result = std::make_shared<event_state>();
  result->queue = std::static_pointer_cast<queue_state>(state_);
  try {
    const auto modes = falx::os::default_floating_point_modes();
    group.submit(*result);
  } catch (const falx::error &problem) {
    const bool device_failed =
        problem.kind() == falx::error_kind::runtime || problem.kind() == falx::error_kind::memory_allocation;
    if (!secondary || !device_failed) throw translate(problem);
    return queue(*secondary).submit_group(build, function);
  }
  return make_handle<event>(std::move(result));
}

bool queue::khr_empty() const {
  return translating([&] { return state_of(*this).work->poll_empty(); });
}

event queue::update_host(const detail::accessor_handle &source) {
  return submit([&](handler &group) { group.update_host(source); });
}

void queue::wait() {
  translating([&] { state_of(*this).work->wait(); });
}

void queue::wait_and_throw() {
  wait();
  throw_asynchronous();
}

void queue::throw_asynchronous() { state_of(*this).handle(state_of(*this).work->take_errors()); }

event queue::ext_oneapi_submit_barrier() {
  return submit([](handler &group) { group.ext_oneapi_barrier(); });
}

event queue::ext_oneapi_submit_barrier(events after) {
  return submit([&](handler &group) { group.ext_oneapi_barrier(after); });
}

event queue::memcpy(void *to, const void *from, std::size_t bytes, events after) {
  return submit_after(after, [&](handler &group) { group.memcpy(to, from, bytes); });
}

event queue::memset(void *to, int value, std::size_t bytes, events after) {
  return submit_after(after, [&](handler &group) { group.memset(to, value, bytes); });
}

event queue::prefetch(const void *memory, std::size_t bytes, events after) {
  return submit_after(after, [&](handler &group) { group.prefetch(memory, bytes); });
}

event queue::mem_advise(const void *memory, std::size_t bytes, int advice, events after) {
  return submit_after(after, [&](handler &group) { group.mem_advise(memory, bytes, advice); });
}

template <class Descriptor> typename Descriptor::return_type queue::get_info() const {
  return answer(Descriptor(), *this);
}

#define FALX_INSTANTIATE(name, type) template type queue::get_info<info::queue::name>() const;
FALX_QUEUE_INFO(FALX_INSTANTIATE)

FALX_END_NAMESPACE
