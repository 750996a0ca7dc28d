// Compiles and loads kernels while the program runs. No launch depends on it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace falx::runtime {

// The last two start only on an idle processor, and `exit` and `fork` cancel them. FALX_SPECULATE=0 drops
// them.
enum class urgency : uint8_t {
  loading, // what earlier runs have left, and promotion plans
  hot,     // better code for a kernel that has shown a need of it
  guess,   // code for a kernel that may be launched soon
  leisure, // better code for any other
};

// What a job throws is dropped: a launch that needs its result meets the error itself. At exit, hot jobs go
// on starting for a second, so that the next run finds their code, and running jobs finish.
void run_in_background(urgency level, std::function<void()> job);

// How many jobs can run side by side, and how many threads there are for them now.
size_t most_background_jobs();
size_t background_threads();
bool is_background_thread();

// While one lives, cancelling its thread's job calls `interrupt` on another thread. The constructor throws if
// the job is cancelled already.
class interruptible {
public:
  explicit interruptible(std::function<void()> interrupt);
  interruptible(const interruptible &) = delete;
  interruptible &operator=(const interruptible &) = delete;
  ~interruptible();
};

} // namespace falx::runtime
