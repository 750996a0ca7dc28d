// The use_mutex property: the program's mutex is held while a command uses the buffer.
#pragma once

#include "runtime/scheduler/work_queue.hpp"

#include <sycl/detail/boundary.hpp>

namespace falx::api {

// A std::mutex of the program's standard library. Without one, locking does nothing.
class program_mutex {
public:
  explicit program_mutex(const sycl::detail::mutex_calls *calls)
      : calls_(calls ? *calls : sycl::detail::mutex_calls{}) {}

  void lock() const {
    if (calls_.mutex) calls_.lock(calls_.mutex);
  }
  void unlock() const {
    if (calls_.mutex) calls_.unlock(calls_.mutex);
  }
  friend bool operator<(const program_mutex &left, const program_mutex &right) {
    return std::less()(left.calls_.mutex, right.calls_.mutex);
  }

private:
  sycl::detail::mutex_calls calls_;
};

struct guarded_use {
  program_mutex mutex;
  runtime::buffer_use use;
};

// The command sees what the program wrote under the mutexes, and its results are on the host when they are
// released.
runtime::command_ptr submit_under_mutexes(runtime::work_queue &queue, runtime::submission work,
                                          const std::vector<guarded_use> &guarded);

} // namespace falx::api
