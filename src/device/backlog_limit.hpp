// Holds back a thread that submits far ahead of the work, so that pending commands take bounded memory.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <thread>

namespace falx {

class backlog_limit {
public:
  static constexpr uint64_t period = 256; // commands between two calls of `wait`

  // Work that stands still may be waiting for the caller, so only work that advances is waited for.
  template <class CountFinished> void wait(uint64_t added, CountFinished count_finished) {
    uint64_t finished = count_finished();
    for (int quiet_naps = 0; finished + most_pending < added && finished != stood_still_at_;) {
      std::this_thread::sleep_for(nap);
      const uint64_t now_finished = count_finished();
      quiet_naps = now_finished == finished ? quiet_naps + 1 : 0;
      finished = now_finished;
      if (quiet_naps == most_quiet_naps) stood_still_at_ = finished;
    }
  }

private:
  static constexpr uint64_t most_pending = 16384;
  static constexpr std::chrono::microseconds nap{500};
  static constexpr int most_quiet_naps = 200;

  std::atomic<uint64_t> stood_still_at_{UINT64_MAX};
};

} // namespace falx
