// Runs the work-groups of a kernel whose work-items may wait for those of other groups.
//
// Groups start in the order of their ids, as on a GPU. One that can only wait is suspended, with its memory.
// While none of a thread's groups finishes, the thread starts more, up to more than any GPU keeps resident.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>

namespace falx::cpu {

uint64_t most_resident(uint64_t group_size);

// One for each launch, which its threads share.
class waiting_groups {
public:
  // Runs or resumes a group in `workspace`, and returns whether it has finished.
  using step = std::function<bool(uint64_t group, std::byte *workspace, bool is_new)>;

  waiting_groups(uint64_t count, uint64_t group_size, size_t workspace_bytes);

  // Returns once no group is left to start, and those that this thread has started have finished.
  void run(const step &advance);

private:
  // Notes that this thread has got nowhere while `finished_` stayed at `seen`. Returns whether all have.
  bool all_are_stuck(uint64_t seen, uint64_t &last_noted);

  uint64_t count_;
  uint64_t most_suspended_;
  size_t workspace_bytes_;
  std::atomic<uint64_t> next_{0};
  std::atomic<uint64_t> suspended_{0};
  std::atomic<uint64_t> finished_{0};
  std::atomic<unsigned> threads_{0};

  std::mutex mutex_;
  uint64_t stuck_at_ = 0; // a value of `finished_`
  unsigned stuck_threads_ = 0;
};

} // namespace falx::cpu
