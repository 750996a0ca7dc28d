// What the checker needs of a command's action, from its start until it has ended.
#pragma once

#include "runtime/check/checked_launch.hpp"
#include "runtime/check/usm_history.hpp"

namespace falx::check {

// The source or the target of a copy or fill, as rows.
struct transfer_side {
  uses uses_from(size_t offset) const;

  const std::byte *start;
  size_t width, height, pitch;
  bool is_written;
};

class running_command {
public:
  running_command(std::shared_ptr<checked_command> description, const runtime::action &work,
                  std::function<bool()> has_ended);

  const std::shared_ptr<checked_command> &description() const { return description_; }
  // Whether it uses no memory, but as the host may.
  bool is_idle() const { return !launch_ && sides_.empty() && !may_use_any_memory_; }
  // As a library's own code does, which is not instrumented.
  bool may_use_any_memory() const { return may_use_any_memory_; }
  const std::vector<transfer_side> &sides() const { return sides_; }

  bool has_ended() const;
  // Returns false when no work-item has begun for a while.
  bool wait_while_it_advances() const;
  // Once it has ended.
  std::vector<marked_allocation> take_marks();

private:
  std::shared_ptr<checked_command> description_;
  std::function<bool()> has_ended_;
  std::shared_ptr<checked_launch> launch_;
  std::vector<transfer_side> sides_;
  bool may_use_any_memory_ = false;
};

} // namespace falx::check
