// The part of a queue that its commands use: it spreads them over streams, and keeps their errors.
#pragma once

#include "device/backlog_limit.hpp"
#include "runtime/scheduler/command.hpp"
#include "runtime/scheduler/stream_pool.hpp"

namespace falx::runtime {

struct queue_options {
  bool in_order = false;
  bool profiling = false;
  stream_priority priority = stream_priority::normal;
  std::shared_ptr<const void> context; // tells the instances of a device_global apart
  batcher_factory make_batcher = nullptr;
};

// `mutex_` guards the timelines, the unissued commands and the errors.
class stream_queue : public command_owner,
                     public inspected,
                     public std::enable_shared_from_this<stream_queue> {
public:
  stream_queue(device &target, queue_options options)
      : command_owner(target), pool_(stream_pool::of(target)), options_(std::move(options)) {}
  ~stream_queue() override;

  // For the copies that the runtime makes on its own account.
  static std::shared_ptr<stream_queue> for_transfers_on(device &source);

  const queue_options &options() const { return options_; }

  // Waits for all that was submitted before the call.
  void wait();
  // Whether all that was submitted is complete.
  bool poll_empty();

  // From now on all commands go to this one stream, and the work that the program adds to it counts as
  // theirs. The first call chooses it: `preferred`, if that is one of the queue's.
  timeline &share_timeline(const stream *preferred = nullptr);
  // The same, for a new queue and a stream of the program's own.
  void adopt_stream(std::unique_ptr<stream> native);
  // A command that completes after all that is in the shared stream now. It has no observer.
  command_ptr mark_shared_timeline();

  // A queue keeps asynchronous errors while it is open. Its commands keep it alive after it is closed.
  void open();
  virtual std::vector<std::exception_ptr> close();
  std::vector<std::exception_ptr> take_errors();

  bool add_error(const std::exception_ptr &problem) final;
  uint64_t trace_id() final;

protected:
  bool is_shared() const { return shared_; }
  // Makes the barrier follow what is in the streams, and the unissued commands after `ticket`. Returns the
  // last ticket that it then follows.
  uint64_t depend_on_all_after(uint64_t ticket, command &barrier);
  void limit_backlog();

private:
  static constexpr size_t most_timelines = 4;

  timeline &choose_timeline(const std::vector<command_ptr> &dependencies) final;
  uint64_t track(command_ptr unissued) final;
  void untrack(uint64_t ticket) final;

  std::vector<command_ptr> unissued_after(uint64_t ticket) const;

  stream_pool &pool_;
  queue_options options_;
  bool is_for_transfers_ = false;

  std::mutex mutex_;
  std::array<timeline *, most_timelines> timelines_{};
  size_t next_timeline_ = 0;
  std::map<uint64_t, command_ptr> unissued_; // by ticket
  uint64_t last_ticket_ = 0;
  std::atomic<uint64_t> untracked_{0};
  backlog_limit backlog_;
  std::vector<std::exception_ptr> errors_;
  bool has_user_ = false;
  std::once_flag traced_;
  uint64_t trace_id_ = 0;
  bool adopted_ = false;
  std::atomic<bool> shared_{false};
};

} // namespace falx::runtime
