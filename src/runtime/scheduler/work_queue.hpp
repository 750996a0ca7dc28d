// The runtime's side of a queue: makes a command of each submission, and orders it among the others.
#pragma once

#include "runtime/scheduler/buffers/buffer_storage.hpp"
#include "runtime/scheduler/stream_queue.hpp"

namespace falx::runtime {

// A barrier holds up all later commands of its queue.
enum class barrier_kind : uint8_t { none, after_dependencies, after_all };

struct submission {
  action work;
  std::vector<command_ptr> dependencies;
  std::vector<buffer_use> buffers;
  barrier_kind barrier = barrier_kind::none;
  bool is_timed = false;     // also where the queue does not profile
  bool keeps_memory = false; // which the runtime lets go once the command is complete

  // Only while there is a trace.
  trace::record::kind traced_as = trace::record::none;
  std::string name, detail;
};

class work_queue final : public stream_queue {
public:
  using stream_queue::stream_queue;

  // The command starts with one observer, the caller.
  command_ptr submit(submission &&next);
  std::vector<std::exception_ptr> close() override;

private:
  std::mutex order_mutex_;
  command_ptr last_;                     // that the next command follows: in an out-of-order queue, a barrier
  std::atomic<uint64_t> behind_last_{0}; // `last_` follows the commands up to this ticket
  std::atomic<bool> has_barriers_{false};
  std::atomic<uint64_t> submitted_{0};
};

// On a queue of its own, so that it holds up no other command.
command_ptr submit_alone(device &target, submission &&only);

} // namespace falx::runtime
