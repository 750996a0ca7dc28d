// Watches the ends of what a command writes, where no page can be protected: in plain host memory, and in
// pages of USM that have other data too.
//
// A thread has four watchpoints, and they catch only its own accesses. Setting them starts a process, so only
// the first commands from each place are watched.
#pragma once

#include "os/memory_traps.hpp"
#include "runtime/check/usm_history.hpp"

#include <map>
#include <thread>

namespace falx::check {

struct written_run {
  uintptr_t begin, end;
  history_ptr memory; // null for plain host memory
};

class watch_guard {
public:
  explicit watch_guard(const command_order &order) : order_(order) {}

  void watch(const std::shared_ptr<const checked_command> &writer, const std::vector<written_run> &runs);
  // Ends those of the calling thread that are no longer needed.
  void relax();
  // For a trap. Returns whether the thread had watchpoints.
  bool report(const place &where);

private:
  struct watched {
    os::watchpoint point;
    std::shared_ptr<const checked_command> writer;
    history_ptr memory;
  };
  using watch_list = std::vector<watched>; // the newest last

  bool is_stale(const watched &each) const;
  void replace(watch_list wanted);

  const command_order &order_;
  std::map<std::thread::id, watch_list> threads_;
  std::map<const place *, unsigned> counts_;
};

} // namespace falx::check
