// What a host task may use of its queue's back end.
#pragma once

#include <sycl/backend_traits.hpp>
#include <sycl/detail/accessor_handle.hpp>
#include <sycl/image_accessor.hpp>

FALX_BEGIN_NAMESPACE

class interop_handle {
public:
  interop_handle() = delete;

  backend get_backend() const noexcept;

  template <backend Backend, class T, int D, access_mode M, target Target, access::placeholder P>
  backend_return_t<Backend, buffer<T, D>> get_native_mem(const accessor<T, D, M, Target, P> &source) const {
    if constexpr (Backend == backend::opencl)
      return {static_cast<backend_input_t<Backend, buffer<T, D>>>(native_memory(Backend, source))};
    else
      return static_cast<backend_return_t<Backend, buffer<T, D>>>(native_memory(Backend, source));
  }
  template <backend Backend, class T, int D, access_mode M>
  backend_return_t<Backend, unsampled_image<D>>
  get_native_mem(const unsampled_image_accessor<T, D, M> &source) const {
    return {static_cast<backend_input_t<Backend, unsampled_image<D>>>(native_memory(Backend, source))};
  }
  template <backend Backend, class T, int D>
  backend_return_t<Backend, sampled_image<D>>
  get_native_mem(const sampled_image_accessor<T, D> &source) const {
    return {static_cast<backend_input_t<Backend, sampled_image<D>>>(native_memory(Backend, source))};
  }
  // The task is complete when the work that it adds to this is.
  template <backend Backend> backend_return_t<Backend, queue> get_native_queue() const {
    return static_cast<backend_return_t<Backend, queue>>(native_stream(Backend));
  }
  template <backend Backend> backend_return_t<Backend, device> get_native_device() const {
    if constexpr (Backend == backend::opencl)
      return static_cast<backend_return_t<Backend, device>>(opencl_device());
    else
      return native_device(Backend);
  }
  template <backend Backend> backend_return_t<Backend, context> get_native_context() const {
    return {static_cast<backend_input_t<Backend, context>>(native_context(Backend))};
  }

private:
  friend detail::internals;
  explicit interop_handle(void *state) : state_(state) {}

  void *native_memory(backend wanted, const detail::accessor_handle &source) const;
  void *native_stream(backend wanted) const;
  int native_device(backend wanted) const;
  void *opencl_device() const;
  void *native_context(backend wanted) const;

  void *state_;
};

FALX_END_NAMESPACE
