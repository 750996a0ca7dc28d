// No exception leaves the library. Each becomes a failure, which the header throws as oneMKL's.
#pragma once

#include "device/error.hpp"
#include "mkl/elements.hpp"

namespace falx::mkl {

struct routine_error : std::runtime_error {
  routine_error(problem kind, const std::string &text, int64_t info = 0)
      : runtime_error(text), kind(kind), info(info) {}

  problem kind;
  int64_t info;
  std::vector<int64_t> ids, infos; // of the members of a batch that have failed
};

template <class... Parts> [[noreturn, gnu::cold]] void refuse(const Parts &...parts) {
  throw routine_error(problem::invalid_argument, concat(parts...));
}

// In a handler.
[[gnu::cold]] const failure *current_failure(const char *domain, const char *function) noexcept;

inline raw_handle handle_of(const sycl::event &event) {
  return sycl::detail::counted(internals::state(event)).disown();
}

// The body of an exported function. `action` returns an event, another object's handle, or nothing.
template <class Action> outcome guarded(const char *domain, const char *function, Action action) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(action())>)
      return action(), outcome{};
    else if constexpr (std::is_same_v<decltype(action()), sycl::event>)
      return {handle_of(action()), nullptr};
    else
      return {action().disown(), nullptr};
  } catch (...) {
    return {{}, current_failure(domain, function)};
  }
}

} // namespace falx::mkl
