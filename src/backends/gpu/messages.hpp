// The host's side of a message_buffer: prints what a stream's kernels have printed, and reports their
// failures.
#pragma once

#include "abi/launch_extras.hpp"
#include "backends/gpu/memory_source.hpp"
#include "device/output_poll.hpp"

#include <atomic>
#include <mutex>

namespace falx::gpu {

// A record of the buffer, without its length.
std::string format_message(std::span<const uint64_t> record);

// Lives as long as its stream.
class message_reader {
public:
  // With `line`, kernels use no atomics on host memory unless they see the host's writes.
  message_reader(memory_source &device, bool sees_host_writes, stream *line = nullptr)
      : device_(device), sees_host_writes_(sees_host_writes), line_(line) {}

  // Calls `launch` with the buffer, which it must not keep, or with null.
  template <class Launch> void lend_if(bool needed, Launch launch) {
    if (!needed) return launch(nullptr);
    const std::scoped_lock lock(mutex_);
    if (!poll_) open();
    ++launches_;
    launch(buffer_);
  }

  uint64_t launches_so_far();
  // Once that many have ended. It empties the buffer if they are all, and throws if a kernel has failed.
  void deliver_after(uint64_t ended_launches);

  // `finish` returns whether all the stream's work has ended, and so does this.
  template <class Finish> bool deliver_all_after(Finish finish) {
    const uint64_t earlier = launches_so_far();
    const bool finished = finish();
    if (finished) deliver_after(earlier);
    return finished;
  }

private:
  void open();
  void reset_counters();
  // These two need `printing_`.
  void print_written();
  void clear();

  memory_source &device_;
  bool sees_host_writes_;
  stream *line_;
  bool are_counters_zero_ = false; // those on the device, once the stream has come this far
  std::mutex mutex_;               // held during a launch, which may be waiting for `poll_`
  message_buffer *buffer_ = nullptr;
  std::atomic<uint64_t> launches_{0};
  std::optional<output_poll> poll_; // while a launch may be running
  std::mutex printing_;
  uint32_t delivered_ = 0; // words of the window
  bool has_asserted_ = false;
};

} // namespace falx::gpu
