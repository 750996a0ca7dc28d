// What one thread needs to run parallel algorithms: an in-order queue with its memory, and a stream on the
// host's threads. It passes to another thread when this one ends.
#pragma once

#include "api/queue.hpp"

#include <falx/stdpar/library.hpp>

namespace falx::api::stdpar {

using namespace falx::stdpar;

class session {
public:
  // This thread's.
  static session &own();
  // Ends the program if a kernel has failed, as an exception in an algorithm would.
  static void wait() noexcept;
  // The same, if the running kernels may use that address.
  static void wait_to_access(const void *address) noexcept;
  // Of a kernel that has been launched.
  static void note_heap_parts(unsigned parts);
  // Whether this thread is running a task of an algorithm.
  static bool is_in_task();

  // These need a device, and throw its errors.
  void launch(const kernel_launch &kernel, const void *block);
  void copy(void *to, const void *from, size_t bytes);
  void prefetch(const void *start, size_t bytes);
  void *scratch(size_t bytes, size_t zeroed);
  void *result();

  static size_t host_threads();
  void run_tasks(size_t tasks, void (*run)(void *, size_t), void *context);

  // Whether the address is in this thread's stack, above the caller's frame.
  static bool is_on_stack(const void *start, size_t bytes);

  // For the trace.
  std::string refusal; // of the latest launch
  call accepted{};

private:
  template <class Record> void submit(Record record);
  void free_scratch();

  std::shared_ptr<queue_state> queue_;
  std::unique_ptr<stream> host_stream_;
  void *result_ = nullptr, *scratch_ = nullptr;
  size_t scratch_bytes_ = 0;
  unsigned fork_generation_ = os::forks.generation;
};

} // namespace falx::api::stdpar
