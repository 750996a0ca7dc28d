#include "runtime/scheduler/busy_timelines.hpp"

#include "runtime/scheduler/timeline.hpp"

#include <bit>

namespace falx::runtime {

void busy_timelines::make_room() {
  const std::scoped_lock lock(mutex_);
  listed_.reserve(std::bit_ceil(++known_));
}

void busy_timelines::add(timeline &line) noexcept {
  if (line.is_listed_) return;
  const std::scoped_lock lock(mutex_);
  if (!line.is_listed_.exchange(true)) listed_.push_back(&line);
}

void busy_timelines::wait() {
  std::unique_lock lock(mutex_);
  const std::vector<timeline *> awaited = listed_;
  lock.unlock();
  for (timeline *line : awaited) line->wait(line->end_position());
  lock.lock();
  std::erase_if(listed_, [](timeline *line) {
    line->is_listed_ = false;
    const bool is_idle = line->known_reached(line->end_position());
    line->is_listed_ = !is_idle;
    return is_idle;
  });
}

} // namespace falx::runtime
