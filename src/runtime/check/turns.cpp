#include "runtime/check/turns.hpp"

#include "device/error.hpp"

namespace falx::check {

constinit std::array<turns::thread_clock, footprint::thread_count> turns::clocks{};

uint64_t turns::started_items() {
  uint64_t sum = 0;
  for (const thread_clock &each : clocks) sum += each.starts.load(std::memory_order_relaxed);
  return sum;
}

turns::turns() {
  for (unsigned thread = 1; thread < clocks.size() && thread_ == 0; ++thread)
    if (!clocks[thread].taken.exchange(true)) thread_ = thread;
  clock_ = &clocks[thread_];
  now_ = clock_->time;
}

turns::~turns() { clocks[thread_].taken = false; }

void turns::join(checked_launch &launch) {
  std::call_once(launch.began, [&] {
    for (size_t thread = 1; thread < clocks.size(); ++thread)
      launch.first_times[thread] = clocks[thread].time;
    launch.first_times[0] = UINT64_MAX;
  });
  launch_ = &launch;
  item_ = 0;
  stops_.assign(launch.group_size, {});
  item_acquired_.assign(launch.group_size, false);
}

void turns::begin_turn(uint32_t item) {
  clock_->time.store(++now_, std::memory_order_relaxed);
  if ((item ^ item_) >= launch_->sub_group_size) sub_group_start_ = round_start_ = now_;
  item_ = item;
}

bool turns::start(uint64_t x, uint64_t y, uint64_t z, uint32_t item) {
  begin_turn(item);
  count_start();
  if (item == 0) {
    group_ = {x, y, z};
    group_start_ = phase_start_ = sub_group_start_ = round_start_ = now_;
    group_acquired_ = acquired_from_device_ = false;
    items_of_phase_.clear();
  }
  item_acquired_[item] = false;
  items_of_phase_.push_back(item);
  return item == 0;
}

void turns::resume(uint32_t item) {
  begin_turn(item);
  // The first to resume stands for all that waited.
  if (const stop reached = stops_[item]; reached.what == stop::group) {
    release(0, launch_->group_size, reached);
    phase_start_ = sub_group_start_ = round_start_ = now_;
    items_of_phase_.clear();
  } else if (reached.what == stop::sub_group) {
    const uint32_t first = item - item % launch_->sub_group_size;
    release(first, std::min(first + launch_->sub_group_size, launch_->group_size), reached);
    round_start_ = now_;
  }
  items_of_phase_.push_back(item);
}

void turns::release(uint32_t first, uint32_t end, stop reached) {
  const std::span members(stops_.begin() + first, end - first);
  const auto absent = std::ranges::find_if(members, [&](const stop &each) { return each != reached; });
  if (absent != members.end() && reached.site != site_of_some_lanes &&
      launch_->is_news(reached.site, "barrier")) {
    const std::string &other = launch_->spell_position(launch_->position_of(absent->site));
    launch_->report(
        spell_work_item(), reached.site,
        concat("only ", std::ranges::count(members, reached), " of the ", members.size(), " work-items of a ",
               reached.what == stop::group ? "work-group" : "sub-group",
               " reach this barrier or collective; ", spell_item(first + (absent - members.begin())),
               absent->what == stop::none ? " has returned"
                                          : " waits at another" + (other.empty() ? "" : ", at " + other)));
  }
  for (stop &each : members)
    if (each.what == reached.what) each = {};
}

std::string turns::spell_ids(std::array<uint64_t, 3> ids) const {
  std::string text;
  for (unsigned dimension = launch_->dimensions; dimension-- > 0;)
    text += concat(ids[dimension], dimension > 0 ? ", " : "");
  return launch_->dimensions > 1 ? '(' + text + ')' : text;
}

std::string turns::spell_item(uint32_t item) const {
  const uint64_t *size = launch_->geometry.group_size;
  return "work-item " + spell_ids({item % size[0], item / size[0] % size[1], item / size[0] / size[1]});
}

std::string turns::spell_work_item() const {
  if (launch_->kind == launch_kind::single_task) return "the single task";
  if (launch_->kind == launch_kind::range) return "work-item " + spell_ids(group_);
  return spell_item(item_) + " of work-group " + spell_ids(group_);
}

std::string turns::spell_author(footprint earlier) const {
  if (is_of_this_group(earlier)) return spell_item(items_of_phase_[earlier.time - phase_start_]);
  return launch_->kind == launch_kind::range ? "another work-item" : "another work-group";
}

} // namespace falx::check
