#include "runtime/scheduler/endless_waits.hpp"

#include "device/error.hpp"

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

} // namespace falx::runtime
