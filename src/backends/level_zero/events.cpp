#include "backends/level_zero/events.hpp"

namespace falx::level_zero {
namespace {

bool note_answer(event &asked, const char *call, status result) {
  if (result == status::not_ready) return false;
  if (result != status::success && result != status::uninitialized) vendor::fail_call(call, result);
  asked.was_reached = true;
  return true;
}

} // namespace

bool event::is_reached() {
  return was_reached ||
         note_answer(*this, driver.zeEventQueryStatus.name, driver.zeEventQueryStatus.unchecked(handle));
}

bool event::wait(uint64_t nanoseconds) {
  return was_reached || note_answer(*this, driver.zeEventHostSynchronize.name,
                                    driver.zeEventHostSynchronize.unchecked(handle, nanoseconds));
}

bool event::is_pending() noexcept {
  return !was_reached && driver.zeEventQueryStatus.unchecked(handle) == status::not_ready;
}

event &event_pool::reuse_or_create(void *context) {
  // One that is still pending goes to the back, so that a slow stream holds up no other's.
  for (size_t tries = std::min<size_t>(returned_.size(), 2); tries > 0; --tries) {
    event &oldest = *returned_.front();
    const bool is_free = !oldest.is_submitted || oldest.is_reached();
    if (is_free && oldest.is_submitted) driver.zeEventHostReset(oldest.handle);
    returned_.pop_front();
    if (is_free) return oldest;
    returned_.push_back(&oldest);
  }
  if (left_in_pool_ == 0) {
    constexpr uint32_t count = 512;
    const host_allocation plain{};
    if (!ticks_)
      ticks_ = static_cast<uint64_t *>(
          result_of(driver.zeMemAllocHost, context, &plain, count * sizeof *ticks_, sizeof *ticks_));
    const event_pool_description wanted{.flags = event_pool_description::host_visible, .count = count};
    pool_ = result_of(driver.zeEventPoolCreate, context, &wanted, 0, nullptr);
    left_in_pool_ = count;
  }
  const event_description wanted{.index = left_in_pool_ - 1,
                                 .signal_scope = event_description::host_scope,
                                 .wait_scope = event_description::host_scope};
  event &made = all_.emplace_back(result_of(driver.zeEventCreate, pool_, &wanted), ticks_ + wanted.index);
  if (--left_in_pool_ == 0) ticks_ = nullptr;
  return made;
}

shared_event event_pool::take(void *context) {
  std::unique_lock lock(mutex_);
  event &taken = reuse_or_create(context);
  lock.unlock();
  taken.is_submitted = false;
  taken.was_reached = false;
  return {&taken, [this](event *unused) {
            const std::scoped_lock returning(mutex_);
            returned_.push_back(unused);
          }};
}

} // namespace falx::level_zero
