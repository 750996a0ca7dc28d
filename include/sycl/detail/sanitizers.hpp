// Shows ThreadSanitizer and MemorySanitizer where libfalx calls the program. The compiler plugin does the
// same for the calls of libfalx.
#pragma once

#include <sycl/detail/config.hpp>

// It starts a function that libfalx calls. `object` is what that belongs to.
#define FALX_CALLBACK_SCOPE(object) static_cast<void>(0)

// For what the standard library's binary has written, which is seldom instrumented.
#define FALX_MARK_INITIALISED(memory, bytes) static_cast<void>(0)

#ifdef __clang__
#if __has_feature(memory_sanitizer)
#include <sanitizer/msan_interface.h>
#undef FALX_MARK_INITIALISED
#define FALX_MARK_INITIALISED(memory, bytes) __msan_unpoison(memory, bytes)
#endif

#if __has_feature(thread_sanitizer) || __has_feature(memory_sanitizer)
#undef FALX_CALLBACK_SCOPE
#define FALX_CALLBACK_SCOPE(object) const ::sycl::detail::callback_scope falx_scope(object)

FALX_BEGIN_NAMESPACE

namespace detail {

#pragma GCC visibility push(default)
extern "C" bool falx_sanitizer_enter_callback(const void *) noexcept;
extern "C" void falx_sanitizer_leave_callback(bool) noexcept;
#pragma GCC visibility pop

class callback_scope {
public:
  explicit callback_scope(const void *object) : state_(falx_sanitizer_enter_callback(object)) {}
  callback_scope(const callback_scope &) = delete;
  callback_scope &operator=(const callback_scope &) = delete;
  ~callback_scope() { falx_sanitizer_leave_callback(state_); }

private:
  bool state_;
};

} // namespace detail

FALX_END_NAMESPACE
#endif
#endif
