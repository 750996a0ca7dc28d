// The mock's command lists and events. Each immediate list has a thread, and a command queue is one in
// disguise. One lock covers all their state.
#include "mock_level_zero.hpp"

#include <atomic>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <mutex>
#include <thread>

using namespace mock::level_zero;

struct _ze_event_handle_t {
  bool is_signalled = false;
  int signallers = 0, waiters = 0; // among the commands that have not ended
};

struct _ze_command_list_handle_t {
  struct command {
    std::function<void()> work; // empty for a barrier
    ze_event_handle_t signal;
    std::vector<ze_event_handle_t> waits;
    ze_command_list_handle_t nested = nullptr;
  };

  bool is_immediate, in_order;
  bool is_closed = false, is_running = false;
  std::atomic<bool> is_in_a_call{false};
  bool lacks_barrier = false; // after its last command
  std::deque<command> commands;
  std::thread worker;
};

struct _ze_command_queue_handle_t {
  ze_command_list_handle_t list = nullptr;
};

namespace {

using command = _ze_command_list_handle_t::command;
constexpr uint32_t in_order_queue = 1 << 1, in_order_list = 1 << 3;

std::mutex mutex;
auto &changed = *new std::condition_variable;

template <class Done> ze_result_t wait_until(uint64_t nanoseconds, Done done) {
  std::unique_lock lock(mutex);
  if (nanoseconds == UINT64_MAX) changed.wait(lock, done);
  return done() || changed.wait_for(lock, std::chrono::nanoseconds(nanoseconds), done) ? ZE_RESULT_SUCCESS
                                                                                       : ZE_RESULT_NOT_READY;
}

// What no barrier orders runs backwards.
void run_regular(const _ze_command_list_handle_t &list) {
  for (auto first = list.commands.begin(); first != list.commands.end();) {
    auto end = first + 1;
    while (!list.in_order && end != list.commands.end() && end->work) ++end;
    for (auto each = end; each-- != first;)
      if (require(!each->signal && each->waits.empty(), "the mock's nested lists have no events"); each->work)
        each->work();
    first = end;
  }
}

void serve(ze_command_list_handle_t list) {
  for (std::unique_lock lock(mutex);;) {
    changed.wait(lock, [&] { return list->is_closed || !list->commands.empty(); });
    if (list->commands.empty()) return;
    const command &next = list->commands.front();
    changed.wait(lock, [&] { return std::ranges::all_of(next.waits, &_ze_event_handle_t::is_signalled); });
    lock.unlock();
    if (next.work) next.work();
    lock.lock();
    for (ze_event_handle_t each : next.waits) --each->waiters;
    if (next.signal) *next.signal = {true, 0, next.signal->waiters};
    if (next.nested) next.nested->is_running = false;
    list->commands.pop_front();
    changed.notify_all();
  }
}

ze_result_t append(ze_command_list_handle_t list, std::function<void()> work, ze_event_handle_t signal,
                   uint32_t count, ze_event_handle_t *waits, ze_command_list_handle_t nested = nullptr) {
  require(!list->is_in_a_call.exchange(true), "one thread at a time may use a list");
  const std::scoped_lock lock(mutex);
  require(!list->is_closed, "a closed list takes no commands");
  require(!signal || (!signal->is_signalled && signal->signallers++ == 0),
          "an event is reset before it is signalled");
  for (uint32_t index = 0; index < count; ++index) ++waits[index]->waiters;
  // Every user of these tests means an immediate list to run in order.
  const bool is_full_barrier = !work && count == 0;
  require(!list->is_immediate || list->in_order || is_full_barrier || !list->lacks_barrier,
          "a list that is not in order needs barriers");
  list->lacks_barrier = work != nullptr;
  list->commands.push_back({std::move(work), signal, {waits, waits + count}, nested});
  list->is_in_a_call = false;
  changed.notify_all();
  return ZE_RESULT_SUCCESS;
}

// As a driver frees at once, memory that was allocated at the call must still be when the command runs.
auto lifetime_check(const void *memory, size_t bytes) {
  const size_t room = allocated_from(memory);
  require(room == 0 || bytes <= room, "a command stays within its allocation");
  return [=] {
    require(room == 0 || allocated_from(memory) == room, "memory is freed only after its commands");
  };
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

// For tests.
std::atomic<int> mock_live_lists, mock_live_events, mock_nested_runs;

ze_result_t zeCommandListCreateImmediate(ze_context_handle_t, ze_device_handle_t,
                                         const ze_command_queue_desc_t *wanted,
                                         ze_command_list_handle_t *list) {
  MOCK_MAY_FAIL();
  require(wanted->ordinal == 1 && wanted->index == 0, "kernels need the second group's only queue");
  require(!is_old() || wanted->flags == 0, "an old driver has no lists that are in order");
  *list = new _ze_command_list_handle_t{true, (wanted->flags & in_order_queue) != 0};
  (*list)->worker = std::thread(serve, *list);
  ++mock_live_lists;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListCreate(ze_context_handle_t, ze_device_handle_t, const ze_command_list_desc_t *wanted,
                                ze_command_list_handle_t *list) {
  MOCK_MAY_FAIL();
  require(wanted->commandQueueGroupOrdinal == 1, "kernels need the second group");
  *list = new _ze_command_list_handle_t{false, (wanted->flags & in_order_list) != 0};
  ++mock_live_lists;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListClose(ze_command_list_handle_t list) {
  MOCK_MAY_FAIL();
  const std::scoped_lock lock(mutex);
  list->is_closed = true;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListDestroy(ze_command_list_handle_t list) {
  std::unique_lock lock(mutex);
  require(list->is_immediate ? list->commands.empty() : !list->is_running,
          "a list is destroyed only when it is idle");
  list->is_closed = true;
  changed.notify_all();
  lock.unlock();
  if (list->is_immediate) list->worker.join();
  delete list;
  --mock_live_lists;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandListReset(ze_command_list_handle_t list) {
  MOCK_MAY_FAIL();
  const std::scoped_lock lock(mutex);
  require(!list->is_immediate && !list->is_running, "a regular list is reset only when it is idle");
  list->commands.clear();
  list->is_closed = false;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandQueueCreate(ze_context_handle_t context, ze_device_handle_t device,
                                 const ze_command_queue_desc_t *wanted, ze_command_queue_handle_t *queue) {
  *queue = new _ze_command_queue_handle_t;
  return zeCommandListCreateImmediate(context, device, wanted, &(*queue)->list);
}

ze_result_t zeCommandQueueDestroy(ze_command_queue_handle_t queue) {
  return zeCommandListDestroy(std::unique_ptr<_ze_command_queue_handle_t>(queue)->list);
}

ze_result_t zeCommandQueueExecuteCommandLists(ze_command_queue_handle_t queue, uint32_t count,
                                              ze_command_list_handle_t *lists, ze_fence_handle_t) {
  MOCK_MAY_FAIL();
  const std::scoped_lock lock(mutex);
  _ze_command_list_handle_t &only = **lists, &line = *queue->list;
  require(count == 1 && !only.is_immediate && only.is_closed && !only.is_running,
          "a queue runs a closed, regular list that is idle");
  for (const command &each : only.commands) {
    require(only.in_order || !line.lacks_barrier || (!each.work && each.waits.empty()),
            "a queue needs barriers");
    line.lacks_barrier = each.work != nullptr;
    line.commands.push_back(each);
  }
  line.commands.back().nested = &only;
  only.is_running = true;
  changed.notify_all();
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeCommandQueueSynchronize(ze_command_queue_handle_t queue, uint64_t nanoseconds) {
  return wait_until(nanoseconds, [&] { return queue->list->commands.empty(); });
}

ze_result_t zeCommandListHostSynchronize(ze_command_list_handle_t list, uint64_t nanoseconds) {
  MOCK_MAY_FAIL();
  require(!is_old() && list->is_immediate, "only a newer driver's immediate list can be waited for");
  return wait_until(nanoseconds, [&] { return list->commands.empty(); });
}

ze_result_t zeCommandListImmediateAppendCommandListsExp(ze_command_list_handle_t list, uint32_t lists,
                                                        ze_command_list_handle_t *nested,
                                                        ze_event_handle_t signal, uint32_t count,
                                                        ze_event_handle_t *waits) {
  MOCK_MAY_FAIL();
  ze_command_list_handle_t only = *nested;
  {
    const std::scoped_lock lock(mutex);
    require(!is_old() && list->is_immediate && lists == 1 && !only->is_immediate && only->is_closed,
            "an immediate list runs a closed, regular one");
    require(!only->is_running, "a list is not submitted while it runs");
    only->is_running = true;
  }
  ++mock_nested_runs;
  return append(list, [only] { run_regular(*only); }, signal, count, waits, only);
}

ze_result_t zeCommandListAppendBarrier(ze_command_list_handle_t list, ze_event_handle_t signal,
                                       uint32_t count, ze_event_handle_t *waits) {
  MOCK_MAY_FAIL();
  return append(list, {}, signal, count, waits);
}

ze_result_t zeCommandListAppendWriteGlobalTimestamp(ze_command_list_handle_t list, uint64_t *to,
                                                    ze_event_handle_t signal, uint32_t count,
                                                    ze_event_handle_t *waits) {
  MOCK_MAY_FAIL();
  require(allocated_from(to) >= sizeof *to, "a timestamp goes to USM");
  return append(list, [to] { *to = ticks_now(); }, signal, count, waits);
}

ze_result_t zeCommandListAppendMemoryCopy(ze_command_list_handle_t list, void *to, const void *from,
                                          size_t bytes, ze_event_handle_t signal, uint32_t count,
                                          ze_event_handle_t *waits) {
  MOCK_MAY_FAIL();
  const auto copy = [=, check_to = lifetime_check(to, bytes), check_from = lifetime_check(from, bytes)] {
    check_to();
    check_from();
    std::memmove(to, from, bytes);
  };
  return append(list, copy, signal, count, waits);
}

ze_result_t zeCommandListAppendMemoryFill(ze_command_list_handle_t list, void *to, const void *pattern,
                                          size_t pattern_bytes, size_t bytes, ze_event_handle_t signal,
                                          uint32_t count, ze_event_handle_t *waits) {
  MOCK_MAY_FAIL();
  if (allocated_from(to) == 0) return ZE_RESULT_ERROR_INVALID_ARGUMENT;
  require(pattern_bytes == 1, "Intel's driver would keep memory for a longer pattern");
  const auto fill = [=, check = lifetime_check(to, bytes), byte = *static_cast<const char *>(pattern)] {
    check();
    std::memset(to, byte, bytes);
  };
  return append(list, fill, signal, count, waits);
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t list, ze_kernel_handle_t kernel,
                                            const ze_group_count_t *groups, ze_event_handle_t signal,
                                            uint32_t count, ze_event_handle_t *waits) {
  MOCK_MAY_FAIL();
  require(kernel->follows_pointers && kernel->group[0] != 0,
          "a kernel needs indirect access and a group size");
  return append(list, [state = *kernel, groups = *groups] { run(state, groups); }, signal, count, waits);
}

ze_result_t zeEventPoolCreate(ze_context_handle_t, const ze_event_pool_desc_t *wanted, uint32_t,
                              ze_device_handle_t *, ze_event_pool_handle_t *pool) {
  MOCK_MAY_FAIL();
  require(wanted->flags & ZE_EVENT_POOL_FLAG_HOST_VISIBLE, "the host waits only for events that it can see");
  *pool = reinterpret_cast<ze_event_pool_handle_t>(new std::vector<bool>(wanted->count));
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventCreate(ze_event_pool_handle_t pool, const ze_event_desc_t *wanted,
                          ze_event_handle_t *event) {
  MOCK_MAY_FAIL();
  auto is_taken = reinterpret_cast<std::vector<bool> *>(pool)->at(wanted->index);
  require(!is_taken, "each event has its own place in its pool");
  is_taken = true;
  *event = new _ze_event_handle_t;
  ++mock_live_events;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventHostReset(ze_event_handle_t event) {
  MOCK_MAY_FAIL();
  const std::scoped_lock lock(mutex);
  require(event->signallers == 0 && event->waiters == 0, "an event is reset only when no command needs it");
  event->is_signalled = false;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventDestroy(ze_event_handle_t event) {
  const std::scoped_lock lock(mutex);
  require(event->signallers == 0 && event->waiters == 0,
          "an event is destroyed only when no command needs it");
  delete event;
  --mock_live_events;
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventHostSignal(ze_event_handle_t event) {
  const std::scoped_lock lock(mutex);
  event->is_signalled = true;
  changed.notify_all();
  return ZE_RESULT_SUCCESS;
}

ze_result_t zeEventHostSynchronize(ze_event_handle_t event, uint64_t nanoseconds) {
  const ze_result_t result = wait_until(nanoseconds, [&] { return event->is_signalled; });
  MOCK_MAY_FAIL(); // as a lost device runs nothing any more
  return result;
}

ze_result_t zeEventQueryStatus(ze_event_handle_t event) {
  const std::scoped_lock lock(mutex);
  return event->is_signalled ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
