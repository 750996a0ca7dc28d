// Logs what the runtime does, as the environment asks. When it asks nothing, a hook costs one test of a word.
#pragma once

#include "device/error.hpp"
#include "os/machine.hpp"

#include <tuple>

namespace falx::trace {

enum topic : uint8_t {
  devices = 1,    // back ends loaded, and devices selected
  scores = 2,     // of each candidate for a selection
  calls = 4,      // to back ends
  kernels = 8,    // compiled, or found in the cache
  transfers = 16, // that buffers cause
  records = 32,   // no log, but a file for `falx trace`
};

extern const unsigned topics;

inline bool on(unsigned any_of) { return __builtin_expect((topics & any_of) != 0, 0); }

// One write for each line, so that the log is whole when the program crashes.
void write_line(const std::string &text);

template <class... Parts> void log(topic about, const Parts &...parts) {
  if (on(about)) write_line(concat(parts...));
}

// While one lives, its thread's calls are the tracer's own, and are left out.
class own_calls {
public:
  own_calls();
  own_calls(const own_calls &) = delete;
  own_calls &operator=(const own_calls &) = delete;
  ~own_calls();
};

void note_call(const char *name, uint64_t start, const std::string &arguments, const char *status);

template <class T> std::string spell_argument(const T &value) {
  if constexpr (std::is_same_v<T, const char *> || std::is_same_v<T, std::string>)
    return concat('"', std::string_view(value).substr(0, 200), '"');
  else if constexpr (std::is_pointer_v<T>)
    return concat(reinterpret_cast<const void *>(value));
  else if constexpr (std::is_enum_v<T> || std::is_integral_v<T>)
    return std::to_string(static_cast<uint64_t>(value));
  else
    return "{...}";
}

// Notes a call to a back end at the end of its life.
template <class... Arguments> class call {
public:
  explicit call(const char *name, const Arguments &...arguments) : name_(name), arguments_(arguments...) {}
  call(const call &) = delete;
  call &operator=(const call &) = delete;
  ~call() {
    if (start_ != 0) finish();
  }

  // Ends it early for the log. Work that another thread is about to get could crash before the line is out.
  void log_now() {
    if (!on(calls)) return;
    finish();
    start_ = 0;
  }

  const char *status = nullptr; // if null, whether it threw

private:
  [[gnu::cold]] void finish() const {
    std::string text;
    const auto append = [&](const auto &...each) {
      (text.append(text.empty() ? "" : ", ").append(spell_argument(each)), ...);
    };
    if (on(calls)) std::apply(append, arguments_);
    note_call(name_, start_, text, status);
  }

  const char *name_;
  std::tuple<Arguments...> arguments_;
  uint64_t start_ = on(calls | records) ? os::monotonic_nanoseconds() : 0;
};

} // namespace falx::trace
