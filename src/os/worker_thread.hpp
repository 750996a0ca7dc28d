// A thread that runs actions in order, for work that must happen on one particular thread.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

namespace falx::os {

// The thread ends after the object. A forked child must not use or destroy it.
class worker_thread {
public:
  explicit worker_thread(const char *name);
  worker_thread(const worker_thread &) = delete;
  worker_thread &operator=(const worker_thread &) = delete;
  ~worker_thread();

  // False if the system has refused the thread. Actions then run at once, on the caller's.
  bool exists() const { return queue_ != nullptr; }
  // Waits for the action, and passes on what it throws.
  void run(const std::function<void()> &action) const;
  // Returns whether the action, which must not throw, has ended in time.
  bool run_within(std::chrono::milliseconds limit, void (*action)()) const;

private:
  struct queue;
  std::shared_ptr<queue> queue_;
};

} // namespace falx::os
