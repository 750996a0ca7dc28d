// The state of a submitted command.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/handle.hpp>
#include <sycl/detail/query.hpp>
#include <sycl/info.hpp>

#include <initializer_list>

FALX_BEGIN_NAMESPACE

class event : public detail::handle<event> {
public:
  // Complete from the start.
  event() : handle(detail::counted(detail::falx_event_make())) {}

  backend get_backend() const noexcept { return detail::falx_event_backend(state_); }
  FALX_UNSHARED std::vector<event> get_wait_list() const {
    return detail::collect<std::vector<event>>(detail::falx_event_wait_list(state_));
  }
  void wait() const { detail::check(detail::falx_event_wait(alone(), false)); }
  void wait_and_throw() const { detail::check(detail::falx_event_wait(alone(), true)); }
  static void wait(const std::vector<event> &events) {
    detail::check(detail::falx_event_wait(detail::span_of(events), false));
  }
  static void wait_and_throw(const std::vector<event> &events) {
    detail::check(detail::falx_event_wait(detail::span_of(events), true));
  }
  template <class Descriptor> FALX_UNSHARED typename Descriptor::return_type get_info() const {
    return detail::reader_for<Descriptor, event>::read(detail::falx_event_query(state_, Descriptor::key));
  }
  template <class Descriptor> typename Descriptor::return_type get_profiling_info() const {
    return detail::reader_for<Descriptor, info::event_profiling::described>::read(
        detail::falx_event_query(state_, Descriptor::key));
  }

private:
  friend detail::internals;
  explicit event(detail::counted state) : handle(std::move(state)) {}

  detail::handle_span alone() const { return {reinterpret_cast<const detail::raw_handle *>(this), 1}; }
};

namespace detail {

// A parameter that takes no event, one, or several. It refers to them until the end of the call.
class event_span {
public:
  event_span() = default;
  event_span(const event &one) : first_(&one), count_(1) {}
  event_span(const std::vector<event> &several) : first_(several.data()), count_(several.size()) {}
  event_span(const std::initializer_list<event> &several) : first_(several.begin()), count_(several.size()) {}
  // Such as oneDPL's futures.
  template <class T,
            FALX_REQUIRES(std::is_convertible_v<T, event> && !std::is_base_of_v<event, std::decay_t<T>>)>
  event_span(T &&other) : count_(1), converted_(internals::state<event>(std::forward<T>(other))) {}

  operator handle_span() const {
    return {first_ ? reinterpret_cast<const raw_handle *>(first_)
                   : reinterpret_cast<const raw_handle *>(&converted_),
            count_};
  }

private:
  const event *first_ = nullptr;
  std::size_t count_ = 0;
  counted converted_;
};

} // namespace detail

FALX_END_NAMESPACE

template <> struct std::hash<sycl::event> : sycl::detail::hash_by_state {};
