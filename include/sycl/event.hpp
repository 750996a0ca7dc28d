// The state of a submitted command.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/info.hpp>

#include <initializer_list>

FALX_BEGIN_NAMESPACE

class event : public detail::handle<event> {
public:
  // Complete from the start.
  event();

  backend get_backend() const noexcept;
  std::vector<event> get_wait_list() const;
  void wait() const;
  void wait_and_throw() const;
  static void wait(const std::vector<event> &events);
  static void wait_and_throw(const std::vector<event> &events);
  template <class Descriptor> typename Descriptor::return_type get_info() const;
  template <class Descriptor> typename Descriptor::return_type get_profiling_info() const;

private:
  friend detail::internals;
  explicit event(detail::shared_state state) : handle(std::move(state)) {}
};

namespace detail {

// A parameter that takes no event, one, or several. It refers to them until the end of the call.
class event_span {
public:
  event_span() = default;
  event_span(const event &one) : first_(&one), count_(1) {}
  event_span(const std::vector<event> &several) : first_(several.data()), count_(several.size()) {}
  event_span(const std::initializer_list<event> &several) : first_(several.begin()), count_(several.size()) {}

  const event *begin() const { return first_; }
  const event *end() const { return first_ + count_; }

private:
  const event *first_ = nullptr;
  std::size_t count_ = 0;
};

} // namespace detail

FALX_END_NAMESPACE

template <> struct std::hash<sycl::event> : sycl::detail::hash_by_state {};
