#include "runtime/check/running_command.hpp"

#include "os/machine.hpp"
#include "runtime/check/turns.hpp"
#include "runtime/checking.hpp"

#include <thread>

namespace falx::check {

uses transfer_side::uses_from(size_t offset) const {
  uses used;
  for (size_t row = 0; row < height; ++row, offset += pitch)
    used[static_cast<size_t>(is_written ? use::write : use::read)].append({offset, offset + width});
  return used;
}

running_command::running_command(std::shared_ptr<checked_command> description, const runtime::action &work,
                                 std::function<bool()> has_ended)
    : description_(std::move(description)), has_ended_(std::move(has_ended)) {
  const auto add = [&](const std::byte *start, size_t width, bool is_written, size_t height = 1,
                       size_t pitch = 0) {
    if (start && width > 0) sides_.push_back({start, width, height, pitch, is_written});
  };
  if (const auto *launch = std::get_if<runtime::launch_action>(&work)) {
    launch_ = std::static_pointer_cast<checked_launch>(launch->request.kept);
    launch_->count();
  } else if (const auto *copy = std::get_if<runtime::copy_action>(&work)) {
    for (const auto &[to, from, bytes] : copy->parts) {
      add(from, bytes, false);
      add(to, bytes, true);
    }
  } else if (const auto *fill = std::get_if<runtime::fill_action>(&work)) {
    for (const std::span<std::byte> part : fill->parts) add(part.data(), part.size(), true);
  } else if (const auto *rows = std::get_if<runtime::rows_action>(&work)) {
    add(rows->all.from, rows->all.width, false, rows->all.height, rows->all.from_pitch);
    add(rows->all.to, rows->all.width, true, rows->all.height, rows->all.to_pitch);
  } else if (const auto *task = std::get_if<runtime::host_action>(&work)) {
    may_use_any_memory_ = task->is_for_device;
  } else {
    may_use_any_memory_ = !runtime::is_empty(work) && !std::holds_alternative<runtime::hint_action>(work);
  }
  if (!sides_.empty()) ++runtime::tally().transfers;
}

bool running_command::has_ended() const { return !has_ended_ || has_ended_(); }

bool running_command::wait_while_it_advances() const {
  constexpr uint64_t spin_nanoseconds = 50'000, patience_nanoseconds = 1'000'000'000;
  const uint64_t start = os::monotonic_nanoseconds();
  uint64_t seen_at = start, seen = turns::started_items();
  while (!has_ended()) {
    const uint64_t now = os::monotonic_nanoseconds();
    if (now - seen_at > patience_nanoseconds) {
      const uint64_t before = std::exchange(seen, turns::started_items());
      if (seen == before) return false;
      seen_at = now;
    }
    if (now - start > spin_nanoseconds)
      std::this_thread::sleep_for(
          std::chrono::nanoseconds(std::min<uint64_t>((now - start) / 16, 1'000'000)));
  }
  return true;
}

std::vector<marked_allocation> running_command::take_marks() {
  if (!launch_) return {};
  description_->talks_to_host |= launch_->releases_to_host;
  return launch_->take_marks();
}

} // namespace falx::check
