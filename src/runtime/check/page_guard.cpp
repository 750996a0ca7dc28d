#include "runtime/check/page_guard.hpp"

#include "device/error.hpp"
#include "os/virtual_memory.hpp"
#include "runtime/check/findings.hpp"

namespace falx::check {
namespace {

// Each one takes some of the process's limited number of mappings.
constexpr size_t most_closed_runs = 32;

byte_range whole_pages_of(const usm_history &memory, byte_range run) {
  const size_t page = os::page_bytes();
  const size_t begin = run.begin + -run.begin % page;
  const size_t end = run.end == memory.bytes ? memory.guarded_bytes : run.end - run.end % page;
  return {begin, std::max(begin, std::min(end, memory.guarded_bytes))};
}

void set_access(const usm_history &memory, byte_range pages, bool readable, bool writable) {
  run_or_report([&] { os::protect(memory.start + pages.begin, pages.size(), readable, writable); });
}

} // namespace

bool page_guard::is_guarded(const recorded_use &used) const {
  return used.how != use::system_atomic && !used.by->talks_to_host && !order_.was_waited_for(*used.by);
}

bool page_guard::covers(const usm_history &memory, byte_range run) {
  return whole_pages_of(memory, run).contains(run);
}

void page_guard::open(const history_ptr &memory) {
  if (memory->guarded_bytes == 0 || memory->is_freed || !opened_.insert(memory).second) return;
  if (awaiting_.erase(memory) > 0 || memory->kind == memory_kind::device)
    set_access(*memory, {0, memory->guarded_bytes}, true, true);
}

void page_guard::close() {
  for (const history_ptr &memory : std::exchange(opened_, {})) {
    if (memory->kind == memory_kind::device) {
      if (guards_device_memory) set_access(*memory, {0, memory->guarded_bytes}, false, false);
      continue;
    }
    for (const bool only_reads : {true, false}) {
      size_t closed_runs = 0;
      for (const recorded_use &used : memory->recent) {
        if (!is_guarded(used) || (used.how == use::read) != only_reads) continue;
        for (const byte_range run : used.bytes.runs())
          if (const byte_range pages = whole_pages_of(*memory, run);
              !pages.empty() && closed_runs++ < most_closed_runs) {
            set_access(*memory, pages, only_reads, false);
            awaiting_.insert(memory);
          }
      }
    }
  }
}

void page_guard::relax() {
  for (const history_ptr &memory : std::set(awaiting_))
    if (!std::ranges::all_of(memory->recent, [&](const recorded_use &used) { return is_guarded(used); }))
      open(memory);
}

void page_guard::drop(const history_ptr &memory) {
  open(memory);
  opened_.erase(memory);
}

void page_guard::report(const usm_history &memory, size_t offset, bool writes, const place &where) const {
  const std::string access = concat(writes ? "writes" : "reads", " offset ", offset, " of ", memory.spell());
  if (memory.kind == memory_kind::device) {
    if (!where.is_within_onemkl() && is_news("device memory", where, where))
      print_finding(where, concat("the host ", access, ". Only a device can reach that memory.\n",
                                  memory.spell_origin(),
                                  "\nCopy it with queue::memcpy, or allocate it with sycl::malloc_shared."));
    return;
  }
  for (const recorded_use &used : memory.recent)
    if (is_guarded(used) && (writes || used.how != use::read) && used.bytes.contains(offset))
      return report_missing_wait(where, access, *used.by, used.how != use::read, &memory);
}

void report_missing_wait(const place &where, const std::string &access, const checked_command &user,
                         bool user_writes, const usm_history *memory) {
  if (!is_news("wait", where, user.submitted_at)) return;
  print_finding(where, concat("the host ", access, ", which ", user.spell(), " may still be ",
                              user_writes ? "writing" : "reading", ".\n",
                              memory ? memory->spell_origin() + '\n' : "",
                              "Call wait() on that command's event or queue first."));
}

} // namespace falx::check
