// Interoperability with OpenCL. `get_native` retains what it returns, and the `make_` functions what they
// are given.
#pragma once

#include <sycl/image.hpp>
#include <sycl/interop.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/opencl_types.hpp>

// As in <CL/cl.h>, which programs need not have.
struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
struct _cl_event;
struct _cl_kernel;
struct _cl_mem;
struct _cl_platform_id;
struct _cl_program;
struct _cl_sampler;

FALX_BEGIN_NAMESPACE

namespace detail {

template <class T> struct opencl_types {};
template <> struct opencl_types<platform> : native_types<_cl_platform_id *> {};
template <> struct opencl_types<device> : native_types<_cl_device_id *> {};
template <> struct opencl_types<context> : native_types<_cl_context *> {};
template <> struct opencl_types<queue> : native_types<_cl_command_queue *> {};
template <> struct opencl_types<event> : native_types<std::vector<_cl_event *>> {};
template <> struct opencl_types<kernel> : native_types<_cl_kernel *> {};
template <bundle_state State>
struct opencl_types<kernel_bundle<State>> : native_types<_cl_program *, std::vector<_cl_program *>> {};
using opencl_memory_types = native_types<_cl_mem *, std::vector<_cl_mem *>>;
template <class T, int D, class A> struct opencl_types<buffer<T, D, A>> : opencl_memory_types {};
template <int D, class A> struct opencl_types<sampled_image<D, A>> : opencl_memory_types {};
template <int D, class A> struct opencl_types<unsampled_image<D, A>> : opencl_memory_types {};
template <class T, int D, access_mode M, target Target, access::placeholder P>
struct opencl_types<accessor<T, D, M, Target, P>> : native_types<void, T *> {};
template <class T, int D> struct opencl_types<local_accessor<T, D>> : native_types<void, T *> {};

template <> struct interop<backend::opencl> : kernel_interop {
  using kernel_interop::native;
  static _cl_platform_id *native(const platform &object);
  static _cl_device_id *native(const device &object);
  static _cl_context *native(const context &object);
  static _cl_command_queue *native(const queue &object);
  static std::vector<_cl_event *> native(const event &object);
  static _cl_kernel *native(const kernel &object);
  static std::vector<_cl_program *> native(const bundle_handle &object);
  static std::vector<_cl_mem *> native(const buffer_handle &object);

  static platform adopt(_cl_platform_id *native);
  static device adopt(_cl_device_id *native);
  static context adopt(_cl_context *native, const async_handler &on_error);
  static queue adopt(_cl_command_queue *native, const context &owner, const async_handler &on_error);
  static event adopt(const std::vector<_cl_event *> &natives, const context &owner);
  static kernel adopt(_cl_kernel *native, const context &owner);
  static bundle_handle adopt(const std::vector<_cl_program *> &natives, const context &owner,
                             const std::vector<device> &devices, bundle_state state);

  // These check that the memory is of the context.
  static std::size_t count_elements(_cl_mem *native, const context &owner, std::size_t element_size);
  static image_layout describe_image(_cl_mem *native, const context &owner, int dimensions);
  // Fills the buffer or image once the event is complete. In the end it may write back.
  static void attach(const buffer_handle &target, _cl_mem *native, const context &owner,
                     const event &available, const image_layout *image, bool writes_back);
};

template <int D> range<D> extent_of(const image_layout &layout) {
  range<D> extent;
  for (int d = 0; d < D; ++d) extent[d] = layout.extent[d];
  return extent;
}

} // namespace detail

template <> class backend_traits<backend::opencl> {
public:
  template <class T> using input_type = typename detail::opencl_types<T>::input;
  template <class T> using return_type = typename detail::opencl_types<T>::result;
};

template <backend Backend>
kernel make_kernel(const backend_input_t<Backend, kernel> &native, const context &owner) {
  return detail::interop<Backend>::adopt(native, owner);
}

template <backend Backend, bundle_state State>
kernel_bundle<State> make_kernel_bundle(const backend_input_t<Backend, kernel_bundle<State>> &native,
                                        const context &owner) {
  return detail::as_bundle<State>(
      detail::interop<Backend>::adopt({native}, owner, owner.get_devices(), State));
}

template <backend Backend, class T, int Dimensions = 1,
          class Allocator = buffer_allocator<std::remove_const_t<T>>>
buffer<T, Dimensions, Allocator>
make_buffer(const backend_input_t<Backend, buffer<T, Dimensions, Allocator>> &native, const context &owner,
            event available = {}) {
  static_assert(Dimensions == 1, "a buffer that is made from a cl_mem has one dimension");
  using interop = detail::interop<Backend>;
  buffer<T, 1, Allocator> result(range<1>(interop::count_elements(native, owner, sizeof(T))));
  interop::attach(result, native, owner, available, nullptr, !std::is_const_v<T>);
  return result;
}

template <backend Backend, int Dimensions = 1, class Allocator = image_allocator>
unsampled_image<Dimensions, Allocator>
make_unsampled_image(const backend_input_t<Backend, unsampled_image<Dimensions, Allocator>> &native,
                     const context &owner, event available = {}) {
  const detail::image_layout layout = detail::interop<Backend>::describe_image(native, owner, Dimensions);
  unsampled_image<Dimensions, Allocator> result(layout.format, detail::extent_of<Dimensions>(layout));
  detail::interop<Backend>::attach(result, native, owner, available, &result.layout(), true);
  return result;
}

template <backend Backend, int Dimensions = 1, class Allocator = image_allocator>
sampled_image<Dimensions, Allocator>
make_sampled_image(const backend_input_t<Backend, sampled_image<Dimensions, Allocator>> &native,
                   const context &owner, image_sampler sampler, event available = {}) {
  const detail::image_layout layout = detail::interop<Backend>::describe_image(native, owner, Dimensions);
  sampled_image<Dimensions, Allocator> result(static_cast<const void *>(nullptr), layout.format, sampler,
                                              detail::extent_of<Dimensions>(layout));
  detail::interop<Backend>::attach(result, native, owner, available, &result.layout(), false);
  return result;
}

namespace opencl {

bool has_extension(const platform &subject, const std::string &extension);
bool has_extension(const device &subject, const std::string &extension);

cl_uint get_reference_count(_cl_device_id *object);
cl_uint get_reference_count(_cl_context *object);
cl_uint get_reference_count(_cl_command_queue *object);
cl_uint get_reference_count(_cl_event *object);
cl_uint get_reference_count(_cl_mem *object);
cl_uint get_reference_count(_cl_sampler *object);
cl_uint get_reference_count(_cl_program *object);
cl_uint get_reference_count(_cl_kernel *object);

// CL_SUCCESS unless a call of OpenCL is the cause.
cl_int get_error_code(const exception &problem);

template <bundle_state State>
kernel_bundle<State> create_bundle(const context &owner, const std::vector<device> &devices,
                                   const std::vector<_cl_program *> &programs) {
  return detail::as_bundle<State>(detail::interop<backend::opencl>::adopt(programs, owner, devices, State));
}

kernel_bundle<bundle_state::executable> create_bundle(const context &owner,
                                                      const std::vector<device> &devices,
                                                      const std::vector<_cl_kernel *> &kernels);

} // namespace opencl

FALX_END_NAMESPACE
