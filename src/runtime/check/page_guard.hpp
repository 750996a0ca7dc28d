// Protects the pages of USM that the host may not touch now, so that it faults if it does.
//
// Device memory is always closed. Of other USM, only pages that a command uses whole are, until the host has
// waited for it. So no correct access faults, which matters as a system call would fail in its place. What a
// running command needs is open.
#pragma once

#include "runtime/check/usm_history.hpp"

#include <set>

namespace falx::check {

class page_guard {
public:
  explicit page_guard(const command_order &order) : order_(order) {}

  // Until the next `close`.
  void open(const history_ptr &memory);
  // While no command runs.
  void close();
  // After the host has waited.
  void relax();
  // Before it is freed.
  void drop(const history_ptr &memory);

  // Whether the guard catches every access to these bytes, which a command writes.
  static bool covers(const usm_history &memory, byte_range run);
  // For a page fault.
  void report(const usm_history &memory, size_t offset, bool writes, const place &where) const;

  bool guards_device_memory = true;

private:
  bool is_guarded(const recorded_use &used) const;

  const command_order &order_;
  std::set<history_ptr> opened_;
  std::set<history_ptr> awaiting_; // those that are closed until the host waits
};

// For both guards. `access` is as "reads offset 8 of a shared USM allocation".
void report_missing_wait(const place &where, const std::string &access, const checked_command &user,
                         bool user_writes, const usm_history *memory);

} // namespace falx::check
