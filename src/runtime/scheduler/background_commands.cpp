#include "runtime/scheduler/background_commands.hpp"

#include "device/error.hpp"
#include "os/at_exit.hpp"
#include "os/fork.hpp"

namespace falx::runtime {

background_commands::background_commands() {
  os::at_exit([](void *self) { run_or_report([&] { static_cast<background_commands *>(self)->wait(); }); },
              this);
}

void background_commands::add(command_ptr work, std::vector<command_ptr> awaited) {
  const std::scoped_lock lock(mutex_);
  if (entries_.size() == entries_.capacity()) {
    std::erase_if(entries_, [](const entry &each) { return each.work->known_complete(); });
    entries_.reserve(2 * entries_.size());
  }
  entries_.push_back({std::move(work), std::move(awaited)});
}

bool background_commands::wait() {
  if (os::forks.lost_work) return false;
  std::unique_lock lock(mutex_);
  const std::vector<entry> entries = entries_;
  lock.unlock();
  bool waited = false;
  for (const auto &[work, awaited] : entries)
    if (std::ranges::all_of(
            awaited, [](const command_ptr &each) { return each->is_issued() || each->known_complete(); })) {
      work->wait_until_settled();
      waited = true;
    }
  return waited;
}

} // namespace falx::runtime
