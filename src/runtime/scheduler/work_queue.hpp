// The runtime's side of a queue: orders commands, and spreads them over streams.
#pragma once

#include "device/backlog_limit.hpp"
#include "runtime/scheduler/buffers/buffer_storage.hpp"
#include "runtime/scheduler/command.hpp"

#include <map>

namespace falx::runtime {

class device;

struct queue_options {
  bool in_order = false;
  bool profiling = false;
  stream_priority priority = stream_priority::normal;
  std::shared_ptr<const void> context; // tells the instances of a device_global apart
};

// A barrier holds up all later commands of its queue.
enum class barrier_kind : uint8_t { none, after_dependencies, after_all };

struct submission {
  std::unique_ptr<operation> device_work; // with neither kind of work, the command only orders others
  std::function<void()> host_work;
  std::vector<command_ptr> dependencies;
  std::vector<buffer_use> buffers;
  barrier_kind barrier = barrier_kind::none;
  bool is_host_task = false; // the host work is the program's, and not the runtime's own

  // Only while there is a trace.
  trace::record::kind traced_as = trace::record::none;
  std::string name, detail;
};

class work_queue : public std::enable_shared_from_this<work_queue> {
public:
  work_queue(device &target, queue_options options) : target_(target), options_(options) {}
  work_queue(const work_queue &) = delete;
  work_queue &operator=(const work_queue &) = delete;
  ~work_queue();

  device &target() const { return target_; }
  const queue_options &options() const { return options_; }

  uint64_t trace_id();

  // The command starts with one observer, the caller.
  command_ptr submit(submission work);
  // Waits for all that was submitted before the call.
  void wait();

  // Whether all that was submitted is complete.
  bool poll_empty();

  // From now on all commands go to this one stream, and the work that the program adds to it counts as
  // theirs.
  timeline &share_timeline();
  // The same, for a new queue and a stream of the program's own.
  void adopt_timeline(timeline &line);
  // A command that completes after all that is in the shared stream now. It has no observer.
  command_ptr mark_shared_timeline();

  // A queue keeps asynchronous errors while it is open. Its commands keep it alive after it is closed.
  void open();
  std::vector<std::exception_ptr> close();
  bool add_error(const std::exception_ptr &problem);
  std::vector<std::exception_ptr> take_errors();

  // For commands.
  timeline &choose_timeline(const std::vector<command_ptr> &dependencies);
  // Returns a ticket. They count up from 1.
  uint64_t track(command_ptr unissued);
  void untrack(uint64_t ticket);

private:
  static constexpr size_t most_timelines = 4;

  std::vector<command_ptr> unissued_after(uint64_t ticket) const;
  // Returns the last ticket that the barrier then covers.
  uint64_t depend_on_all_earlier(command &barrier);
  void limit_backlog();

  device &target_;
  queue_options options_;

  std::mutex order_mutex_;
  command_ptr last_;                     // that the next command follows: in an out-of-order queue, a barrier
  std::atomic<uint64_t> behind_last_{0}; // `last_` follows the commands up to this ticket
  std::atomic<bool> has_barriers_{false};

  std::mutex mutex_;
  std::array<timeline *, most_timelines> timelines_{};
  size_t next_timeline_ = 0;
  std::map<uint64_t, command_ptr> unissued_; // by ticket
  uint64_t last_ticket_ = 0;
  std::atomic<uint64_t> submitted_{0}, untracked_{0};
  backlog_limit backlog_;
  std::vector<std::exception_ptr> errors_;
  bool has_user_ = false;
  std::once_flag traced_;
  uint64_t trace_id_ = 0;
  bool adopted_ = false;
  std::atomic<bool> shared_{false};
};

} // namespace falx::runtime
