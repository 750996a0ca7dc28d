// From SYCL's objects to a back end's, and back. OpenCL's are in opencl_interop.hpp.
#pragma once

#include <sycl/backend_traits.hpp>
#include <sycl/local_accessor.hpp>
#include <sycl/queue.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {

template <backend Backend> struct interop;

// For kernels.
struct kernel_interop {
  template <class T, int D, access_mode M, target Target, access::placeholder P>
  static T *native(const accessor<T, D, M, Target, P> &object) {
    return const_cast<T *>(static_cast<const T *>(object.get_pointer()));
  }
  template <class T, int D> static T *native(const local_accessor<T, D> &object) {
    return object.get_pointer();
  }
};

// Falx never destroys an object of CUDA's that it is given.
template <> struct interop<backend::cuda> : kernel_interop {
  using kernel_interop::native;
  static int native(const device &object);
  static std::vector<int> native(const platform &object);
  static std::vector<CUctx_st *> native(const context &object);
  static CUstream_st *native(const queue &object);
  static CUevent_st *native(const event &object);

  static device adopt(int native);
  static platform adopt(const std::vector<int> &native) {
    return adopt(native.empty() ? 0 : native.front()).get_platform();
  }
  static context adopt(CUctx_st *native, const async_handler &on_error);
  static queue adopt(CUstream_st *native, const context &owner, const async_handler &on_error);
  static event adopt(CUevent_st *native, const context &owner);
};

} // namespace detail

template <backend Backend, class T> backend_return_t<Backend, T> get_native(const T &object) {
  return detail::interop<Backend>::native(object);
}

template <backend Backend> device make_device(const backend_input_t<Backend, device> &native) {
  return detail::interop<Backend>::adopt(native);
}
template <backend Backend> platform make_platform(const backend_input_t<Backend, platform> &native) {
  return detail::interop<Backend>::adopt(native);
}
template <backend Backend>
context make_context(const backend_input_t<Backend, context> &native, const async_handler &on_error = {}) {
  return detail::interop<Backend>::adopt(native, on_error);
}
template <backend Backend>
queue make_queue(const backend_input_t<Backend, queue> &native, const context &owner,
                 const async_handler &on_error = {}) {
  return detail::interop<Backend>::adopt(native, owner, on_error);
}
template <backend Backend>
event make_event(const backend_input_t<Backend, event> &native, const context &owner) {
  return detail::interop<Backend>::adopt(native, owner);
}

FALX_END_NAMESPACE
