// A stream, with a count of the commands issued to it. Fences are made only when something needs one.
#pragma once

#include "device/executor.hpp"

#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <mutex>

namespace falx::runtime {

class command;
class device;

// Lives until the process ends. A position is a number of commands.
class timeline {
public:
  using completion_handler = std::function<void(const std::exception_ptr &failure)>;

  timeline(device &owner, std::unique_ptr<stream> native) : owner_(owner), stream_(std::move(native)) {}

  device &owner() const { return owner_; }
  uint64_t end_position() const { return issued_; }
  bool known_reached(uint64_t position) const { return completed_ >= position; }
  bool poll_idle();
  void *native() const { return stream_->native(); }
  void limit_backlog() { stream_->limit_backlog(); }
  void retire() { stream_->retire(); }

  // Gives the command its position, even if its operation throws.
  void issue(const std::shared_ptr<command> &next, std::span<const std::shared_ptr<fence>> awaited);

  // A fence at or after the command; null if the command is known to be complete.
  std::shared_ptr<fence> fence_after(const command &issued);
  bool poll(const command &issued);
  void wait(const command &issued);
  void wait(uint64_t position);
  // Calls `then` on another thread once the command is complete or the device has failed.
  void watch(std::shared_ptr<command> issued, completion_handler then);

private:
  struct watcher {
    std::shared_ptr<command> awaited;
    completion_handler then;
  };

  struct traced_command {
    uint64_t id, position, issue_time;
    std::shared_ptr<fence> start, end;
  };

  void note_completed(uint64_t position);
  // Records the times of the traced commands that have finished.
  void trace_finished();
  void fence_the_end();
  void run_timed(command &next);
  void serve_watchers();
  template <class Action> auto naming_device(Action action);

  device &owner_;
  std::unique_ptr<stream> stream_;
  std::atomic<uint64_t> issued_{0};
  std::atomic<uint64_t> completed_{0};

  std::mutex mutex_;
  std::weak_ptr<command> last_;
  std::shared_ptr<fence> latest_fence_;
  uint64_t latest_fence_position_ = 0;

  std::mutex traced_mutex_;
  std::deque<traced_command> traced_;

  std::mutex watchers_mutex_;
  std::multimap<uint64_t, watcher> watchers_;
  bool watching_ = false;
};

} // namespace falx::runtime
