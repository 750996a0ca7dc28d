// A forked child has only the thread that called fork. The others must be at rest when it is made.
#pragma once

#include <atomic>
#include <chrono>

namespace falx::os {

// How long fork waits for running work, and exit for the next host task to end.
inline constexpr std::chrono::seconds rest_patience{5};

// Owns threads, and lives until the process ends.
class thread_owner {
public:
  thread_owner() = default;
  thread_owner(const thread_owner &) = delete;
  thread_owner &operator=(const thread_owner &) = delete;
  virtual ~thread_owner() = default;

  // Succeeds if its threads have no work and hold no locks. They then stay so until one of the next two.
  virtual bool try_freeze() = 0;
  virtual void thaw() = 0;
  // In the child. New threads are to start when they are needed.
  virtual void forget_threads() = 0;

protected:
  // Call it last in the constructor.
  void enlist();
};

struct fork_history {
  std::atomic<unsigned> generation{0}; // the forks between the first process and this one
  std::atomic<bool> lost_work{false};  // one of them found threads at work
};

// Kept from the first call of `watch_forks`.
inline constinit fork_history forks;
void watch_forks();

// For the library that holds this address, whose children only start other programs. Its forks wait for
// nothing, as the running work may be waiting for that library.
void exempt_forks_of(const void *address);

} // namespace falx::os
