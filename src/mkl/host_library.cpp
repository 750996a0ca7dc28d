#include "mkl/host_library.hpp"

#include <new>
#include <pthread.h>

namespace falx::mkl {

std::shared_lock<std::shared_mutex> hold_off_forks() {
  static std::shared_mutex calls;
  // Being later than the library's handler, this one runs before it. The child cannot unlock, as the mutex
  // knows its owner by the parent's thread id.
  [[maybe_unused]] static const int registered =
      pthread_atfork([] { calls.lock(); }, [] { calls.unlock(); }, [] { new (&calls) std::shared_mutex; });
  return std::shared_lock(calls);
}

} // namespace falx::mkl
