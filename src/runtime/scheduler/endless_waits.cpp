// The wait for a command, and its search for the host accessors that hold it up.
#include "runtime/scheduler/endless_waits.hpp"

#include "device/error.hpp"
#include "os/fork.hpp"

#include <set>
#include <thread>

namespace falx::runtime {
namespace {

struct holder {
  command_ptr held;
  std::thread::id thread;
};

struct wait_graph {
  static wait_graph &get() {
    static auto &instance = *new wait_graph;
    return instance;
  }

  bool leads_back(std::thread::id thread, std::set<std::thread::id> &seen) const {
    if (thread == std::this_thread::get_id()) return true;
    const auto found = blockers.find(thread);
    return seen.insert(thread).second && found != blockers.end() &&
           std::ranges::any_of(found->second, [&](const holder &each) {
             return !each.held->known_complete() && leads_back(each.thread, seen);
           });
  }

  std::mutex mutex;
  std::map<const live_host_accessor *, holder> accessors;
  std::map<std::thread::id, std::vector<holder>> blockers; // of each thread in a long wait
};

} // namespace

live_host_accessor::live_host_accessor(const command_ptr &held) {
  if (active_inspector) active_inspector->hold(*held);
  const std::scoped_lock lock(wait_graph::get().mutex);
  wait_graph::get().accessors[this] = {held, std::this_thread::get_id()};
}

live_host_accessor::~live_host_accessor() {
  const std::scoped_lock lock(wait_graph::get().mutex);
  wait_graph::get().accessors.erase(this);
}

long_wait::~long_wait() {
  if (!is_listed_) return;
  const std::scoped_lock lock(wait_graph::get().mutex);
  wait_graph::get().blockers.erase(std::this_thread::get_id());
}

void long_wait::look_for_cycle(command &awaited) {
  if (has_spoken_) return;
  wait_graph &graph = wait_graph::get();
  std::vector<holder> blockers;
  std::unique_lock lock(graph.mutex);
  blockers.reserve(graph.accessors.size());
  for (const auto &[accessor, each] : graph.accessors) blockers.push_back(each);
  lock.unlock();
  std::erase_if(blockers, [&](const holder &each) { return !each.held->holds_up(awaited); });
  lock.lock();
  graph.blockers[std::this_thread::get_id()] = blockers;
  is_listed_ = true;
  std::set<std::thread::id> seen;
  const auto cause =
      std::ranges::find_if(blockers, [&](const holder &each) { return graph.leads_back(each.thread, seen); });
  lock.unlock();
  if (cause == blockers.end()) return;

  has_spoken_ = true;
  const std::string name = &awaited == cause->held.get() ? "a buffer" : awaited.spell_unless_started();
  if (active_inspector) active_inspector->end_endless_wait(name, *cause->held);
  report(std::runtime_error(
      concat("a thread has waited ", patience.count(), " seconds for ", name,
             ", which a live host_accessor holds up. ",
             cause->thread == std::this_thread::get_id() ? "The same thread made that accessor"
                                                         : "The thread that made it waits for this one",
             ", so the wait cannot end. End the accessor's scope first. 'falx check' shows both lines.")));
}

std::string command::spell_unless_started() {
  const std::scoped_lock lock(mutex_);
  return state_ == state::blocked ? spell() : "a command";
}

bool command::holds_up(const command &later) {
  std::set<command_ptr> seen;
  for (std::vector unvisited = {shared_from_this()}; !unvisited.empty();) {
    const command_ptr next = std::move(unvisited.back());
    unvisited.pop_back();
    const std::scoped_lock lock(next->mutex_);
    if (next.get() == &later) return later.is_pending();
    for (const dependent &each : next->dependents_)
      if (seen.insert(each.later).second) unvisited.push_back(each.later);
  }
  return false;
}

void command::wait() {
  if (is_pending()) {
    if (queue_ && queue_->target().lost_in_fork()) queue_->target().engine(); // throws
    if (os::forks.lost_work)
      fail(error_kind::runtime, "this process was forked while the work that it waits for was running.");
    add_observer();
    long_wait waiting;
    for (std::unique_lock lock(mutex_);
         !advanced_.wait_for(lock, long_wait::patience, [&] { return !is_pending(); }); lock.lock()) {
      lock.unlock();
      waiting.look_for_cycle(*this);
    }
  }
  try {
    if (state_ == state::issued) entry_.line->wait(entry_);
  } catch (const kernel_failure &) {
    if (active_inspector) active_inspector->saw_complete(*this);
    throw;
  }
  if (active_inspector) active_inspector->saw_complete(*this);
}

} // namespace falx::runtime
