// A kernel in an executable bundle.
#pragma once

#include <sycl/context.hpp>
#include <sycl/kernel_id.hpp>

FALX_BEGIN_NAMESPACE

class kernel : public detail::handle<kernel> {
public:
  kernel() = delete;

  backend get_backend() const noexcept { return get_context().get_backend(); }
  context get_context() const {
    return detail::internals::make<context>(detail::counted(detail::falx_bundle_context(bundle())));
  }
  template <bundle_state State = bundle_state::executable> kernel_bundle<State> get_kernel_bundle() const {
    return detail::internals::make<kernel_bundle<State>>(bundle());
  }
  template <class Descriptor> FALX_UNSHARED typename Descriptor::return_type get_info() const {
    return detail::reader_for<Descriptor, kernel>::read(
        detail::falx_kernel_query(state_, Descriptor::key, {}));
  }
  template <class Descriptor> typename Descriptor::return_type get_info(const device &target) const {
    return detail::reader_for<Descriptor, info::kernel_device_specific::described>::read(
        detail::falx_kernel_query(state_, Descriptor::key, detail::internals::state(target)));
  }
  // ext/oneapi/experimental/launch_queries.hpp has the descriptors.
  template <class Descriptor, class Queue>
  typename Descriptor::return_type ext_oneapi_get_info(const Queue &on) const {
    return Descriptor::ask(state_, detail::internals::state(on));
  }
  template <class Descriptor, class Queue, int D>
  typename Descriptor::return_type ext_oneapi_get_info(const Queue &on, const range<D> &group_size,
                                                       std::size_t local_bytes = 0) const {
    return Descriptor::ask(state_, detail::internals::state(on), group_size.size(), local_bytes);
  }
  template <class Descriptor, class Queue>
  typename Descriptor::return_type ext_oneapi_get_info(const Queue &on, std::size_t group_size,
                                                       std::size_t local_bytes = 0) const {
    return Descriptor::ask(state_, detail::internals::state(on), group_size, local_bytes);
  }

private:
  friend detail::internals;
  explicit kernel(detail::counted state) : handle(std::move(state)) {}

  detail::counted bundle() const { return detail::counted(detail::falx_kernel_bundle(state_)); }
};

FALX_END_NAMESPACE

template <> struct std::hash<sycl::kernel> : sycl::detail::hash_by_state {};
