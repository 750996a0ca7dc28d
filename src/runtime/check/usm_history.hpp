// The checker's record of one USM allocation: the commands that used it lately, and whether they conflict.
#pragma once

#include "runtime/check/access_marks.hpp"
#include "runtime/check/command_order.hpp"

#include <deque>

namespace falx::check {

struct recorded_use {
  std::shared_ptr<const checked_command> by;
  use how;
  byte_set bytes;
};

struct usm_history {
  // Reports what conflicts with the command's uses, and keeps those in place of the ones that they hide.
  void add(const std::shared_ptr<const checked_command> &by, uses used);
  // Only while no command is waiting to run, as that one may conflict with them still.
  void forget_what_was_waited_for(const command_order &order);

  // "a shared USM allocation of 400 bytes"
  std::string spell() const;
  // A line for a finding.
  std::string spell_origin() const { return "The memory was allocated at " + allocated_at.spell() + '.'; }

  std::byte *start;
  size_t bytes;
  memory_kind kind;
  size_t guarded_bytes; // of the whole pages that it has to itself; 0 if it has none
  const place &allocated_at;
  int owing_process = 0; // that has to free it, if the program does
  bool is_freed = false;
  std::deque<recorded_use> recent;
  std::unique_ptr<access_marks> spare_marks;
};

using history_ptr = std::shared_ptr<usm_history>;

// What a launch has used of one allocation.
struct marked_allocation {
  history_ptr memory;
  std::unique_ptr<access_marks> marks;
};

} // namespace falx::check
