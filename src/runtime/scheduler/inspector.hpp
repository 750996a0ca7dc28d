// What the scheduler and the allocator tell `falx check`.
#pragma once

#include "device/executor.hpp"

#include <functional>

namespace falx::runtime {

class buffer_storage;
class command;
class stream_queue;
struct submission;

// What the inspector keeps with a command, a queue or a buffer.
struct inspected {
  mutable std::shared_ptr<void> inspection;
};

class inspector {
public:
  inspector() = default;
  inspector(const inspector &) = delete;
  inspector &operator=(const inspector &) = delete;
  virtual ~inspector() = default;

  // Before the command is scheduled.
  virtual void submit(const command &made, const stream_queue &queue, const submission &next) = 0;
  // Calls `start`, which issues the command or runs it on the host. It may then wait for `has_ended`.
  virtual void run(const command &ready, const std::function<void()> &start,
                   std::function<bool()> has_ended) = 0;

  // The program has waited, or has seen that it need not.
  virtual void saw_complete(const command &ended) = 0;
  virtual void saw_idle(const stream_queue &queue) = 0;
  virtual void saw_written(const buffer_storage &buffer, bool and_read) = 0;
  virtual void saw_all_idle() = 0;

  virtual void hold(const command &host_accessor) = 0;
  [[noreturn]] virtual void end_endless_wait(const std::string &awaited, const command &host_accessor) = 0;

  // The next allocation starts and ends at multiples of this.
  virtual size_t granule_bytes() = 0;
  virtual void allocate(void *start, size_t bytes, memory_kind kind, size_t granule) = 0;
  // The program has to free this one.
  virtual void hand_over(const void *start) = 0;
  virtual void free(const void *start) = 0;
  // For a copy or fill that is about to throw.
  virtual void refuse_overrun(const void *start, const std::string &cause) = 0;
};

// Null without the checker. It is set when the library is loaded.
inline constinit inspector *active_inspector = nullptr;

} // namespace falx::runtime
