#include "drivers/mock_opencl_work.hpp"

#include "drivers/mock_faults.hpp"

#include <atomic>
#include <cstring>

namespace {

const cl_icd_dispatch *functions = nullptr;

// Any handle. A program has a device.
struct object {
  const cl_icd_dispatch *dispatch = functions;
  std::atomic<int> references{1};
  cl_device_id device = nullptr;
};

template <class Handle> object &behind(Handle handle) { return *reinterpret_cast<object *>(handle); }
template <class Handle> Handle make() { return reinterpret_cast<Handle>(new object); }

cl_int status_of(const char *function) {
  return mock::is_to_fail(function) ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

template <class Handle> Handle create(const char *function, cl_int *status) {
  *status = status_of(function);
  return *status == CL_SUCCESS ? make<Handle>() : nullptr;
}

template <class Handle> cl_int drop(Handle handle) {
  if (--behind(handle).references == 0) delete &behind(handle);
  return CL_SUCCESS;
}

template <class Work> cl_int enqueue(const char *function, cl_event *done, Work work) {
  if (const cl_int status = status_of(function)) return status;
  work();
  if (done) *done = make<cl_event>();
  return CL_SUCCESS;
}

template <class T> cl_int answer(const char *function, const T &value, void *place, size_t *size) {
  if (place) *static_cast<T *>(place) = value;
  if (size) *size = sizeof(T); // NOLINT(bugprone-sizeof-expression): handles are pointers
  return status_of(function);
}

cl_int describe_program(cl_program program, cl_uint query, size_t, void *place, size_t *size) {
  constexpr char name[] = "clGetProgramInfo";
  if (query == CL_PROGRAM_DEVICES) return answer(name, behind(program).device, place, size);
  return query == CL_PROGRAM_BINARY_SIZES ? answer(name, size_t{1}, place, size) : status_of(name);
}

} // namespace

// clang-format off
void mock::add_work_functions(cl_icd_dispatch &dispatch) {
  functions = &dispatch;
#define CREATE(function, Handle, ...) dispatch.function = [](__VA_ARGS__, cl_int *status) { return create<Handle>(#function, status); }
  CREATE(clCreateContext, cl_context, auto, auto, auto, auto, auto);
  CREATE(clCreateCommandQueueWithProperties, cl_command_queue, auto, auto, auto);
  CREATE(clCreateProgramWithIL, cl_program, auto, auto, auto);
  CREATE(clCreateProgramWithBinary, cl_program, auto, auto, auto, auto, auto, auto);
  CREATE(clCreateKernel, cl_kernel, auto, auto);
  dispatch.clReleaseCommandQueue = drop<cl_command_queue>;
  dispatch.clReleaseEvent = drop<cl_event>;
  dispatch.clReleaseKernel = drop<cl_kernel>;
  dispatch.clReleaseProgram = drop<cl_program>;

#define ACCEPT(function) dispatch.function = [](auto...) { return status_of(#function); }
  ACCEPT(clFinish); ACCEPT(clFlush); ACCEPT(clSetKernelArg); ACCEPT(clSetKernelExecInfo); ACCEPT(clWaitForEvents);
  dispatch.clBuildProgram = [](cl_program program, auto, const cl_device_id *devices, auto...) {
    behind(program).device = *devices;
    return status_of("clBuildProgram");
  };

#define ANSWER(function, value, ...) dispatch.function = [](__VA_ARGS__, void *place, size_t *size) { return answer(#function, value, place, size); }
  ANSWER(clGetCommandQueueInfo, cl_command_queue_properties{}, auto, auto, auto);
  ANSWER(clGetEventInfo, cl_int{CL_COMPLETE}, auto, auto, auto);
  ANSWER(clGetEventProfilingInfo, cl_ulong{1}, auto, auto, auto);
  ANSWER(clGetKernelWorkGroupInfo, size_t{256}, auto, auto, auto, auto);
  ANSWER(clGetProgramBuildInfo, '\0', auto, auto, auto, auto);
  dispatch.clGetProgramInfo = describe_program;

  dispatch.clSVMAlloc = [](auto, auto, size_t bytes, auto) { return is_to_fail("clSVMAlloc") ? nullptr : allocate(bytes); };
  dispatch.clSVMFree = [](auto, void *memory) { ::mock::release(memory); };

#define ENQUEUE(function, work, ...) dispatch.function = [](auto, __VA_ARGS__, auto, cl_event *done) { return enqueue(#function, done, [&] { work; }); }
  ENQUEUE(clEnqueueBarrierWithWaitList, , auto);
  ENQUEUE(clEnqueueMarkerWithWaitList, , auto);
  ENQUEUE(clEnqueueNDRangeKernel, , auto, auto, auto, auto, auto, auto);
  ENQUEUE(clEnqueueSVMMemcpy, std::memcpy(to, from, bytes), auto, void *to, const void *from, size_t bytes, auto);
  ENQUEUE(clEnqueueSVMMemFill, for (size_t at = 0; at < bytes; at += unit) std::memcpy(static_cast<char *>(to) + at, pattern, unit),
          void *to, const void *pattern, size_t unit, size_t bytes, auto);
}
// clang-format on
