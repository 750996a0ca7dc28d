// Calls into libfalx and back: failures become exceptions and the reverse, and lists become vectors.
#pragma once

#include <sycl/exception.hpp>

#include <vector>

FALX_BEGIN_NAMESPACE

namespace detail {

inline void check(status result) {
  if (result.failure.state) raise(result.failure);
}

inline const reply &checked(const reply &result) {
  if (result.failure.state) raise(result.failure);
  return result;
}

inline counted object_in(const reply &result) { return counted(checked(result).object); }

// A class that is just a handle can be an element.
template <class T> class list {
public:
  explicit list(const reply &result)
      : owner_(object_in(result)), first_(static_cast<const T *>(result.data)), count_(result.number) {}

  const T *begin() const { return first_; }
  const T *end() const { return first_ + count_; }

private:
  counted owner_;
  const T *first_;
  std::size_t count_;
};

template <class Container, class T = typename Container::value_type> Container collect(const reply &result) {
  const list<T> elements(result);
  return Container(elements.begin(), elements.end());
}

template <class Handles> handle_span span_of(const Handles &handles) {
  static_assert(sizeof(typename Handles::value_type) == sizeof(raw_handle));
  return {reinterpret_cast<const raw_handle *>(handles.data()), handles.size()};
}

#if __cpp_exceptions
// In a handler.
[[gnu::cold]] inline status current_failure() noexcept {
  // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): nothing may be thrown into the library.
  auto *current = new std::exception_ptr(std::current_exception());
  FALX_MARK_INITIALISED(current, sizeof *current);
  const counted thrown(falx_adopt(current, &destroy_kept<std::exception_ptr>));
  try {
    throw;
  } catch (const std::exception &problem) {
    return {falx_failure_make(errc::runtime, problem.what(), thrown)};
  } catch (...) {
    return {falx_failure_make(errc::runtime, "an exception that is no std::exception", thrown)};
  }
}
#endif

template <class Function> status call_back(void *function, void *argument) {
  FALX_CALLBACK_SCOPE(function);
#if __cpp_exceptions
  try {
    (*static_cast<Function *>(function))(argument);
  } catch (...) {
    return current_failure();
  }
#else
  (*static_cast<Function *>(function))(argument);
#endif
  return {};
}

// Owns a function object that takes a `void *`, for libfalx to call.
class closure {
public:
  closure() = default;
  template <class Function>
  explicit closure(Function function) : object_(keep(std::move(function))), call_(&call_back<Function>) {}

  operator callback() const { return {object_, call_}; }

private:
  counted object_;
  status (*call_)(void *, void *) = nullptr;
};

// `Handler` is async_handler. As a template, this costs only the files that use one.
template <class Handler> closure error_callback(const Handler &on_error) {
  if (!on_error) return {};
  return closure([on_error](void *argument) {
    const auto &failures = *static_cast<const handle_span *>(argument);
    using errors = std::conditional_t<true, std::vector<std::exception_ptr>, Handler>;
    errors all;
    for (std::size_t index = 0; index < failures.count; ++index)
      all.push_back(to_exception(counted::copy_of(failures.first[index])));
    const std::exception_ptr *first = all.data();
    on_error(internals::make<exception_list>(keep(std::move(all)), first, failures.count));
  });
}

} // namespace detail

FALX_END_NAMESPACE
