// No exception crosses the boundary. The runtime's become failures, and so do those of the program's
// callbacks.
#pragma once

#include "api/handles.hpp"
#include "device/error.hpp"
#include "os/floating_point.hpp"

namespace falx::api {

using sycl::detail::reply;
using sycl::detail::status;

// What a callback threw, on its way back to the program.
class program_error : public std::runtime_error {
public:
  explicit program_error(std::shared_ptr<sycl::detail::failure_details> failure)
      : runtime_error(failure->message), failure_(std::move(failure)) {}

  const std::shared_ptr<sycl::detail::failure_details> &failure() const { return failure_; }

private:
  std::shared_ptr<sycl::detail::failure_details> failure_;
};

[[gnu::cold]] raw_handle to_failure(const std::exception &problem) noexcept;

// The body of a function that can fail. `action` returns a reply, or else nothing for a status.
template <class Action> auto catching(Action action) {
  using result = std::conditional_t<std::is_void_v<decltype(action())>, status, reply>;
  try {
    if constexpr (std::is_same_v<result, reply>)
      return action();
    else
      return action(), status{};
  } catch (const std::exception &problem) {
    return result{.failure = to_failure(problem)};
  }
}

// The same for one that may reach a driver or compute, which the thread's floating-point modes must not
// affect.
template <class Action> auto guarded(Action action) {
  const auto modes = os::default_floating_point_modes();
  return catching(action);
}

// Holds a function object of the program's.
class program_function {
public:
  program_function() = default;
  explicit program_function(const sycl::detail::callback &given)
      : object_(share(given.object)), call_(given.call) {}

  explicit operator bool() const { return call_ != nullptr; }
  // Throws program_error.
  void operator()(const void *argument) const {
    if (const status result = call_(object_.get(), const_cast<void *>(argument)); result.failure.state)
      throw program_error(take<sycl::detail::failure_details>(result.failure));
  }

private:
  std::shared_ptr<void> object_;
  status (*call_)(void *, void *) = nullptr;
};

void copy_request(void *to, size_t known_size, const void *from, size_t given_size);

// A struct that starts with its size, from older or newer headers. Throws if it asks for what is unknown
// here.
template <class Request> Request read_request(const Request *given) {
  if (given->size == sizeof(Request)) return *given;
  Request known{};
  copy_request(&known, sizeof known, given, given->size);
  return known;
}

} // namespace falx::api
