// A node of the dependency graph.
#pragma once

#include "device/executor.hpp"
#include "device/trace_file.hpp"

#include <atomic>
#include <condition_variable>
#include <functional>
#include <mutex>

namespace falx::runtime {

class command;
class timeline;
class work_queue;

using command_ptr = std::shared_ptr<command>;

// What a command adds to a stream.
struct operation {
  virtual ~operation() = default;
  virtual void run(stream &target) = 0;

  const std::string *kernel_label = nullptr;
};

template <class Run> std::unique_ptr<operation> make_operation(Run body) {
  struct holder final : operation {
    explicit holder(Run body) : body(std::move(body)) {}
    void run(stream &target) override { body(target); }
    Run body;
  };
  return std::make_unique<holder>(std::move(body));
}

// A command is built, given its dependencies, and released. A device command is issued to a stream as soon as
// its dependencies are in streams of the same back end; all others wait for their dependencies to complete.
class command : public std::enable_shared_from_this<command> {
public:
  enum class kind : uint8_t {
    device,
    blocking_device, // a device command whose issue blocks until earlier work is done, so it is held until
                     // then
    host,            // runs on a host thread
    cleanup,         // frees what other commands have used, on a host thread that all such share
    held,            // its owner waits for the dependencies, and later completes it
  };
  enum class status : uint8_t { submitted, running, complete };

  command(kind where, std::shared_ptr<work_queue> queue) : kind_(where), queue_(std::move(queue)) {}

  void set_operation(std::unique_ptr<operation> work) { operation_ = std::move(work); }
  void set_host_action(std::function<void()> action) { host_action_ = std::move(action); }
  // For host work that the program has asked for, whose loss at exit is a failure.
  void mark_as_host_task() { is_host_task_ = true; }
  void enable_timing();
  // Only while there is a trace, and before it has dependencies.
  void describe(trace::record::kind what, std::string_view name, std::string_view detail);
  // In place of the queue's choice.
  void pin_to(timeline &line) { pinned_ = &line; }
  void depend_on(const command_ptr &earlier);
  // The same for one that uses its buffers: if that is still to start, and then fails, this one is not run.
  void rely_on(const command_ptr &earlier);
  // Called if the command is not run, before anything that depends on it starts.
  void undo_with(std::function<void()> undo) { undo_.push_back(std::move(undo)); }
  // Its errors are left to the command that relies on it.
  void keep_quiet() { quiet_ = true; }
  // Starts the command if nothing holds it up. An error in issuing it is then thrown from here.
  void release();

  // For held commands. If the first throws, the command is complete.
  void wait_for_dependencies();
  void complete();

  void wait();
  // The same, but for errors.
  void outlast() noexcept;
  // For host commands: also waits until what it held up has been started.
  void wait_until_settled() const { settled_.wait(false); }
  status poll();
  // These two ask no driver.
  bool known_complete() const;
  bool is_issued() const { return stage_ == stage::issued; }
  // For issued commands.
  timeline *line() const { return timeline_; }
  uint64_t position() const { return position_; }

  // While a command is observed, waiting for it waits for no later one.
  void add_observer() { ++observers_; }
  void remove_observer() { --observers_; }

  // For timed commands, in nanoseconds on the host's monotonic clock. The last two wait for the command.
  uint64_t submit_time() const { return submit_time_; }
  uint64_t start_time();
  uint64_t end_time();

  const std::shared_ptr<work_queue> &queue() const { return queue_; }
  // "kernel 'blur' (blur.cpp:41)", or its kind. Only before it is released.
  std::string spell() const;
  // Hands an error to the queue's asynchronous handler.
  void fail_later(const std::exception_ptr &problem) const;

private:
  friend class timeline;

  enum class stage : uint8_t { waiting, issued, complete }; // device commands end at `issued`
  struct dependent {
    command_ptr later;
    bool needs_completion;
  };

  bool on_device() const { return kind_ == kind::device || kind_ == kind::blocking_device; }
  bool can_follow_in_stream(const command &earlier) const;
  void unblock_when_complete(command_ptr later);
  void advance(stage reached, std::vector<command_ptr> &ready);
  // Its error is thrown to a submitter, and otherwise goes to the queue's handler.
  void start(std::vector<command_ptr> &ready, bool by_submitter);
  void issue();
  void run_on_host();
  // Why it is not to run; null if it is.
  std::exception_ptr inherited_failure();
  void give_up(const std::exception_ptr &cause);
  static void start_all(std::vector<command_ptr> ready);
  static void unblock(command_ptr later, std::vector<command_ptr> &ready);

  kind kind_;
  std::shared_ptr<work_queue> queue_; // null for what the runtime does on the host on its own account
  std::unique_ptr<operation> operation_;
  std::function<void()> host_action_;
  std::vector<command_ptr> dependencies_; // those that the command itself must wait for when it starts

  std::vector<command_ptr> relied_on_;
  std::vector<std::function<void()>> undo_;
  std::exception_ptr failure_; // why it was not run
  std::atomic<bool> uses_buffers_{false};
  bool quiet_ = false;
  bool is_host_task_ = false;

  std::atomic<stage> stage_{stage::waiting};
  std::atomic<unsigned> blockers_{1};
  std::atomic<unsigned> observers_{0};
  std::atomic<bool> running_on_host_{false};
  std::atomic<bool> settled_{false};
  std::mutex mutex_;
  std::condition_variable advanced_;
  std::vector<dependent> dependents_;
  uint64_t queue_ticket_ = 0; // if its queue tracks it

  timeline *pinned_ = nullptr;
  timeline *timeline_ = nullptr;
  uint64_t position_ = 0;
  std::shared_ptr<fence> start_, end_;
  bool timed_ = false;
  uint64_t trace_id_ = 0;
  uint64_t submit_time_ = 0, host_start_time_ = 0, host_end_time_ = 0;
};

} // namespace falx::runtime
