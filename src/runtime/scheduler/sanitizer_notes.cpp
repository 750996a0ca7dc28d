#include "runtime/scheduler/sanitizer_notes.hpp"

#include "device/work_graph.hpp"
#include "os/sanitizers.hpp"

#include <array>
#include <atomic>
#include <thread>
#include <utility>

namespace falx::runtime {
namespace {

// Only their addresses count.
char all_submissions, all_host_work;

// The latest since the thread's last submission. A command group adopts its task last, or nearly so.
thread_local std::array<const void *, 8> adopted_objects{};

std::atomic<std::thread::id> first_submitter;
std::atomic<bool> has_several_submitters{false};

template <class Copy> void mark_ends(const Copy &copy) {
  os::mark_initialised(copy.from, copy.bytes);
  os::mark_initialised(copy.to, copy.bytes);
}

} // namespace

void note_adopted(const void *object) {
  os::annotate_release(object);
  std::shift_right(adopted_objects.begin(), adopted_objects.end(), 1);
  adopted_objects.front() = object;
}

void note_graph_execution() { note_adopted(&all_host_work); }

void note_submission() {
  std::thread::id first;
  if (!first_submitter.compare_exchange_strong(first, std::this_thread::get_id()) &&
      first != std::this_thread::get_id())
    has_several_submitters = true;
  for (const void *object : std::exchange(adopted_objects, {}))
    if (object) os::annotate_release(object);
  os::annotate_release(&all_submissions);
}

void note_wait() {
  os::annotate_acquire(&all_submissions);
  os::annotate_acquire(&all_host_work);
}

// A task may follow the kernels of another thread. Its own thread's later submissions would hide races.
void note_callback_start(const void *object) {
  os::annotate_acquire(object);
  os::annotate_acquire(&all_host_work);
  if (has_several_submitters) os::annotate_acquire(&all_submissions);
}

void note_host_work_done() { os::annotate_release(&all_host_work); }

void note_copies(const action &work) {
  if (!os::has_memory_sanitizer()) return;
  if (const auto *copy = std::get_if<copy_action>(&work)) {
    for (const copy_action::part &each : copy->parts) mark_ends(each);
  } else if (const auto *block = std::get_if<rows_action>(&work); block && block->pattern.empty()) {
    const rows &all = block->all;
    for (size_t row = 0; row < all.height; ++row)
      mark_ends(copy_action::part{all.to + row * all.to_pitch, all.from + row * all.from_pitch, all.width});
  } else if (const auto *graph = std::get_if<graph_action>(&work)) {
    for (const std::shared_ptr<const work_graph> &piece : graph->pieces)
      for (const graph_node &node : piece->nodes())
        if (const auto *each = std::get_if<graph_node::copy>(&node.work)) mark_ends(*each);
  }
}

} // namespace falx::runtime
