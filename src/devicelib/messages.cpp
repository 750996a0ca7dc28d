// printf, assert and traps, for targets that leave them to the host.
#include "abi/launch_extras.hpp"

#include <falx/builtins.hpp>

extern "C" const falx::launch_extras *__falx_extras();

namespace {

// One bit for each argument.
uint64_t strings_among_arguments(const char *format) {
  uint64_t strings = 0;
  uint64_t next = 1;
  for (bool converting = false; *format; ++format) {
    if (!converting) {
      converting = *format == '%';
    } else if (*format == '*' || falx::ends_conversion(*format)) {
      if (*format == 's') strings |= next;
      if (*format != '%') next *= 2;
      converting = *format == '*';
    }
  }
  return strings;
}

// Both return the number of words, and only count if `to` is null.
uint32_t write_string(uint64_t *to, const char *text) {
  uint32_t length = 0;
  for (; text && text[length]; ++length)
    if (to) reinterpret_cast<char *>(to)[length] = text[length];
  return length / sizeof(uint64_t) + 1;
}

uint32_t write_record(uint64_t *to, const char *format, const uint64_t *arguments, uint32_t count,
                      uint64_t strings) {
  uint32_t size = 1 + write_string(to ? to + 1 : to, format);
  for (uint32_t index = 0; index < count; ++index, strings /= 2) {
    if (strings & 1) {
      size += write_string(to ? to + size : to, reinterpret_cast<const char *>(arguments[index]));
    } else {
      if (to) to[size] = arguments[index];
      ++size;
    }
  }
  return size;
}

int print(const char *format, const uint64_t *arguments, uint32_t count, uint64_t strings) {
  falx::message_buffer &buffer = *__falx_extras()->messages;
  const uint32_t size = write_record(nullptr, format, arguments, count, strings);
  if (size > buffer.capacity) return -1;
  falx::message_counters *on_device = buffer.window.is_fixed ? buffer.on_device : nullptr;
  bool is_lost = true;
  const auto write = [&](uint32_t offset) {
    uint64_t *record = &buffer.words[offset];
    write_record(record, format, arguments, count, strings);
    is_lost = false;
    if (on_device) {
      // An atomic store would be an exchange there.
      __falx_fence(falx::atomic_order::release, falx::atomic_scope::system);
      *static_cast<volatile uint64_t *>(record) = size;
    } else {
      falx::output_atomic<falx::atomic_operation::store, falx::atomic_order::release>(record, size);
    }
  };
  falx::write_output(on_device ? on_device->used : buffer.used, on_device ? on_device->window : buffer.window,
                     buffer.capacity, size, write);
  if (on_device && is_lost) *static_cast<volatile uint32_t *>(&buffer.used) = 2 * buffer.capacity + 1;
  return 0;
}

} // namespace

extern "C" {

int __falx_print(const char *format, const uint64_t *arguments, uint32_t count, bool has_pointers) {
  return print(format, arguments, count, has_pointers ? strings_among_arguments(format) : 0);
}

[[noreturn]] void __assert_fail(const char *condition, const char *file, unsigned line,
                                const char *function) {
  const uint64_t arguments[] = {reinterpret_cast<uint64_t>(file), line, reinterpret_cast<uint64_t>(function),
                                reinterpret_cast<uint64_t>(condition)};
  print(falx::assertion_format, arguments, 4, 0b1101);
  __builtin_trap();
}
}
