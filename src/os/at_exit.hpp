// Exit handlers that take an argument. They run in reverse order with those of std::atexit.
#pragma once

#include <cxxabi.h>

extern "C" void *__dso_handle; // NOLINT(bugprone-reserved-identifier)

namespace falx::os {

inline void at_exit(void (*handler)(void *), void *argument) {
  // Without the handle, ThreadSanitizer drops the argument.
  abi::__cxa_atexit(handler, argument, static_cast<void *>(&__dso_handle));
}

} // namespace falx::os
