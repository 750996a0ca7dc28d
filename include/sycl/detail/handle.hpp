// Common reference semantics: copies share one state, and compare and hash by it.
#pragma once

#include <sycl/detail/calls.hpp>

#include <functional>

FALX_BEGIN_NAMESPACE

namespace detail {

namespace bases {
// A `Derived` adds no data, so that an array of them is one of raw handles.
template <class Derived> class handle {
public:
  friend bool operator==(const Derived &left, const Derived &right) {
    return left.state_.get() == right.state_.get();
  }
  friend bool operator!=(const Derived &left, const Derived &right) { return !(left == right); }

  // A back end's descriptor answers for itself. None of Falx's back ends defines one.
  template <class Descriptor> typename Descriptor::return_type get_backend_info() const {
    return Descriptor::query(static_cast<const Derived &>(*this));
  }

protected:
  explicit handle(counted state) : state_(std::move(state)) {}

  counted state_;

private:
  friend internals;
};
} // namespace bases

struct hash_by_state {
  template <class Handle> std::size_t operator()(const Handle &object) const {
    return std::hash<const void *>()(internals::state(object).get());
  }
};

} // namespace detail

FALX_END_NAMESPACE
