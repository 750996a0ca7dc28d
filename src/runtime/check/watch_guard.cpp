#include "runtime/check/watch_guard.hpp"

#include "device/error.hpp"
#include "runtime/check/page_guard.hpp"
#include "runtime/checking.hpp"

namespace falx::check {
namespace {

constexpr unsigned most_from_one_place = 3;
constexpr size_t most_watched = os::watchpoints().size();

// The widest watchpoint that has `edge` as its start or end, and fits the run.
unsigned width_at(uintptr_t edge, const written_run &run) {
  unsigned bytes = 8;
  while (edge % bytes != 0 || bytes > run.end - run.begin) bytes /= 2;
  return bytes;
}

} // namespace

bool watch_guard::is_stale(const watched &each) const {
  return order_.was_waited_for(*each.writer) || (each.memory && each.memory->is_freed);
}

void watch_guard::replace(watch_list wanted) {
  std::erase_if(wanted, [&](const watched &each) { return is_stale(each); });
  if (wanted.size() > most_watched) wanted.erase(wanted.begin(), wanted.end() - most_watched);
  os::watchpoints points;
  std::ranges::transform(wanted, points.begin(), &watched::point);
  if (!os::set_watchpoints(points)) {
    ++runtime::tally().refused_watchpoints;
    wanted.clear();
  }
  if (wanted.empty())
    threads_.erase(std::this_thread::get_id());
  else
    threads_[std::this_thread::get_id()] = std::move(wanted);
}

void watch_guard::watch(const std::shared_ptr<const checked_command> &writer,
                        const std::vector<written_run> &runs) {
  if (runs.empty() || counts_[&writer->submitted_at] == most_from_one_place) return;
  ++counts_[&writer->submitted_at];
  // Starts are likelier to be read than ends, so they displace those.
  watch_list wanted;
  for (const written_run &run : runs)
    if (const unsigned bytes = width_at(run.end, run);
        run.end - bytes >= run.begin + width_at(run.begin, run))
      wanted.push_back({{run.end - bytes, bytes}, writer, run.memory});
  std::ranges::copy(threads_[std::this_thread::get_id()], std::back_inserter(wanted));
  for (const written_run &run : runs)
    wanted.push_back({{run.begin, width_at(run.begin, run)}, writer, run.memory});
  replace(std::move(wanted));
}

void watch_guard::relax() {
  const auto own = threads_.find(std::this_thread::get_id());
  if (own != threads_.end() &&
      std::ranges::any_of(own->second, [&](const watched &each) { return is_stale(each); }))
    replace(own->second);
}

bool watch_guard::report(const place &where) {
  const auto own = threads_.find(std::this_thread::get_id());
  if (own == threads_.end()) return false;
  const watch_list before = own->second;
  const unsigned hits = os::set_watchpoints({}).value_or(0);
  watch_list kept = before;
  for (size_t index = 0; index < before.size(); ++index) {
    const watched &hit = before[index];
    if (!(hits >> index & 1) || is_stale(hit)) continue;
    const std::string memory = hit.memory ? hit.memory->spell() : "plain host memory";
    report_missing_wait(where, "touches " + memory, *hit.writer, true, hit.memory.get());
    std::erase_if(
        kept, [&](const watched &each) { return each.writer == hit.writer && each.memory == hit.memory; });
  }
  replace(std::move(kept));
  return true;
}

} // namespace falx::check
