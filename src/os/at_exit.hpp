// Handlers for the end of the process, and of a thread.
#pragma once

#include <cxxabi.h>
#include <pthread.h>

extern "C" void *__dso_handle; // NOLINT(bugprone-reserved-identifier)

namespace falx::os {

// They run in reverse order with those of std::atexit.
inline void at_exit(void (*handler)(void *), void *argument) {
  // Without the handle, ThreadSanitizer drops the argument.
  abi::__cxa_atexit(handler, argument, static_cast<void *>(&__dso_handle));
}

// Sets the calling thread's one handler, which `exit` does not run. Registering the destructor of a
// thread-local object would wait for the loader's lock, which a library's constructor holds while it waits
// for kernels.
inline void at_thread_exit(void (*handler)()) {
  static const pthread_key_t key = [] {
    pthread_key_t made{};
    pthread_key_create(&made, [](void *stored) { reinterpret_cast<void (*)()>(stored)(); });
    return made;
  }();
  pthread_setspecific(key, reinterpret_cast<void *>(handler));
}

} // namespace falx::os
