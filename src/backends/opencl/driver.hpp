// The system's OpenCL loader, opened at run time. Every call through it is checked and traced.
#pragma once

#include "backends/opencl/query.hpp"
#include "device/trace.hpp"
#include "os/floating_point.hpp"

#include <memory>

// clang-format off
#define FALX_OPENCL_FUNCTIONS(X) \
  X(clBuildProgram) X(clCompileProgram) X(clCreateBuffer) X(clCreateCommandQueueWithProperties) \
  X(clCreateContext) X(clCreateImage) X(clCreateKernel) X(clCreateProgramWithBinary) X(clCreateProgramWithIL) \
  X(clEnqueueBarrierWithWaitList) X(clEnqueueMarkerWithWaitList) X(clEnqueueNDRangeKernel) \
  X(clEnqueueReadBuffer) X(clEnqueueReadImage) X(clEnqueueSVMMemFill) X(clEnqueueSVMMemcpy) \
  X(clEnqueueWriteBuffer) X(clEnqueueWriteImage) X(clFinish) X(clFlush) X(clGetCommandQueueInfo) \
  X(clGetContextInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) X(clGetEventInfo) X(clGetEventProfilingInfo) \
  X(clGetExtensionFunctionAddressForPlatform) X(clGetImageInfo) X(clGetKernelInfo) \
  X(clGetKernelSubGroupInfo) X(clGetKernelWorkGroupInfo) X(clGetMemObjectInfo) X(clGetPlatformIDs) \
  X(clGetPlatformInfo) X(clGetProgramBuildInfo) X(clGetProgramInfo) X(clGetSamplerInfo) X(clLinkProgram) \
  X(clReleaseCommandQueue) X(clReleaseContext) X(clReleaseDevice) X(clReleaseEvent) X(clReleaseKernel) \
  X(clReleaseMemObject) X(clReleaseProgram) X(clRetainCommandQueue) X(clRetainContext) X(clRetainDevice) \
  X(clRetainEvent) X(clRetainKernel) X(clRetainMemObject) X(clRetainProgram) X(clSVMAlloc) X(clSVMFree) \
  X(clSetEventCallback) X(clSetKernelArg) X(clSetKernelArgSVMPointer) X(clSetKernelExecInfo) \
  X(clWaitForEvents)
// clang-format on

namespace falx::opencl {

// "CL_INVALID_VALUE"
const char *name_of(cl_int status);
// Both name the call and the status.
std::string describe_failure(const char *call, cl_int status);
[[noreturn]] void fail_call(const char *call, cl_int status);
// The status that a message with such a description names, or else success.
cl_int status_in(std::string_view message);

template <class Function> struct driver_function;

template <class Result, class... Parameters> struct driver_function<Result(Parameters...)> {
  // For functions that return a status.
  void operator()(Parameters... arguments) const {
    if (const cl_int status = unchecked(arguments...); status != CL_SUCCESS) fail_call(name, status);
  }

  Result unchecked(Parameters... arguments) const {
    const os::default_floating_point environment;
    trace::call<Parameters...> traced(name, arguments...);
    if constexpr (std::is_same_v<Result, cl_int>) {
      const cl_int status = address(arguments...);
      if (trace::on(trace::calls | trace::records)) traced.status = name_of(status);
      return status;
    } else {
      return address(arguments...);
    }
  }

  // For functions that return an object, and whose last parameter is for the status.
  template <class... Arguments> Result attempt(cl_int &status, Arguments... arguments) const {
    const os::default_floating_point environment;
    trace::call<Arguments...> traced(name, arguments...);
    Result made = address(arguments..., &status);
    if (trace::on(trace::calls | trace::records)) traced.status = name_of(status);
    return made;
  }

  template <class... Arguments> Result make(Arguments... arguments) const {
    cl_int status = CL_SUCCESS;
    Result made = attempt(status, arguments...);
    if (status != CL_SUCCESS) fail_call(name, status);
    return made;
  }

  // For clGet...Info, with the arguments before the size.
  template <class... Arguments> answer ask(Arguments... arguments) const {
    size_t size = 0;
    answer result{unchecked(arguments..., 0, nullptr, &size), {}};
    if (result.status != CL_SUCCESS || size == 0) return result;
    result.bytes.resize(size);
    result.status = unchecked(arguments..., size, result.bytes.data(), nullptr);
    if (result.status != CL_SUCCESS) result.bytes.clear();
    return result;
  }

  // The same for a value of a known type, and checked.
  template <class T, class... Arguments> T get(Arguments... arguments) const {
    T value{};
    (*this)(arguments..., sizeof(T), &value,
            nullptr); // NOLINT(bugprone-sizeof-expression): handles are pointers
    return value;
  }

  const char *name;
  Result (*address)(Parameters...) = nullptr;
};

#define FALX_OPENCL_MEMBER(function) driver_function<decltype(::function)> function{#function};

struct driver_api {
  FALX_OPENCL_FUNCTIONS(FALX_OPENCL_MEMBER)
};

// Valid after `open_driver`.
extern driver_api driver;

// Throws if the loader is missing. Later calls do nothing.
void open_driver();

inline subject subject_of(cl_device_id device) {
  return [device](cl_uint query) { return driver.clGetDeviceInfo.ask(device, query); };
}
inline subject subject_of(cl_platform_id platform) {
  return [platform](cl_uint query) { return driver.clGetPlatformInfo.ask(platform, query); };
}

// clang-format off
#define FALX_COUNTED_OBJECTS(X) \
  X(cl_command_queue, CommandQueue) X(cl_context, Context) X(cl_device_id, Device) X(cl_event, Event) \
  X(cl_kernel, Kernel) X(cl_mem, MemObject) X(cl_program, Program)
// clang-format on

// A release fails only for an object that is gone already.
struct releaser {
#define FALX_RELEASE(Handle, Name)                                                                           \
  void operator()(Handle object) const { driver.clRelease##Name.unchecked(object); }
  FALX_COUNTED_OBJECTS(FALX_RELEASE)
#undef FALX_RELEASE
};

// Holds one reference.
template <class Handle> using owned = std::unique_ptr<std::remove_pointer_t<Handle>, releaser>;

#define FALX_RETAIN(Handle, Name)                                                                            \
  inline owned<Handle> retain(Handle object) {                                                               \
    driver.clRetain##Name(object);                                                                           \
    return owned<Handle>(object);                                                                            \
  }
FALX_COUNTED_OBJECTS(FALX_RETAIN)
#undef FALX_RETAIN

} // namespace falx::opencl
