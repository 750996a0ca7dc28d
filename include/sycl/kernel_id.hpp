// Identifies a kernel of the program.
#pragma once

#include <sycl/device.hpp>

FALX_BEGIN_NAMESPACE

class kernel_id : public detail::handle<kernel_id> {
public:
  kernel_id() = delete;
  const char *get_name() const noexcept { return detail::falx_kernel_id_name(state_); }

private:
  friend detail::internals;
  explicit kernel_id(detail::counted state) : handle(std::move(state)) {}
};

namespace detail {

// The plugin leaves its definition only in files that have the kernel, so a wrong name does not link.
template <class Name> [[gnu::visibility("default")]] inline char kernel_named = 0;

} // namespace detail

template <class Name> kernel_id get_kernel_id() {
  return detail::internals::make<kernel_id>(
      detail::object_in(detail::falx_kernel_id_find(&detail::kernel_named<Name>)));
}
FALX_UNSHARED inline std::vector<kernel_id> get_kernel_ids() {
  return detail::collect<std::vector<kernel_id>>(detail::falx_kernel_id_list());
}

inline bool is_compatible(const std::vector<kernel_id> &kernels, const device &target) {
  return detail::falx_kernel_id_is_compatible(detail::span_of(kernels), detail::internals::state(target));
}

namespace detail {
inline bool runs_on(const kernel_id &kernel, const device &target) {
  return falx_kernel_id_is_compatible({reinterpret_cast<const raw_handle *>(&kernel), 1},
                                      internals::state(target));
}
} // namespace detail

template <class Name> bool is_compatible(const device &target) {
  return detail::runs_on(get_kernel_id<Name>(), target);
}

FALX_END_NAMESPACE

template <> struct std::hash<sycl::kernel_id> : sycl::detail::hash_by_state {};
