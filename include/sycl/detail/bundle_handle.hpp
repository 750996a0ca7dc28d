// The part of a kernel bundle that does not depend on its state.
#pragma once

#include <sycl/kernel.hpp>

FALX_BEGIN_NAMESPACE

namespace detail::bases {

class bundle_handle {
public:
  bool empty() const noexcept { return falx_bundle_is_empty(state_); }
  backend get_backend() const noexcept { return get_context().get_backend(); }
  context get_context() const noexcept {
    return internals::make<context>(counted(falx_bundle_context(state_)));
  }
  FALX_UNSHARED std::vector<device> get_devices() const noexcept {
    return collect<std::vector<device>>(falx_bundle_devices(state_));
  }

  FALX_UNSHARED std::vector<kernel_id> get_kernel_ids() const {
    return collect<std::vector<kernel_id>>(falx_bundle_kernel_ids(state_));
  }
  bool has_kernel(const kernel_id &wanted) const noexcept {
    return falx_bundle_has_kernel(state_, internals::state(wanted));
  }
  bool has_kernel(const kernel_id &wanted, const device &target) const noexcept {
    return has_kernel(wanted) && runs_on(wanted, target);
  }
  template <class Name> bool has_kernel() const noexcept { return has_kernel(get_kernel_id<Name>()); }
  template <class Name> bool has_kernel(const device &target) const noexcept {
    return has_kernel(get_kernel_id<Name>(), target);
  }

  bool contains_specialization_constants() const noexcept {
    return falx_bundle_uses_constant(state_, nullptr);
  }
  bool native_specialization_constant() const noexcept { return contains_specialization_constants(); }

protected:
  explicit bundle_handle(counted state) : state_(std::move(state)) {}

  kernel find_kernel(const kernel_id &wanted) const {
    return internals::make<kernel>(object_in(falx_bundle_find_kernel(state_, internals::state(wanted))));
  }

  counted state_;

private:
  friend internals;
};

} // namespace detail::bases

FALX_END_NAMESPACE
