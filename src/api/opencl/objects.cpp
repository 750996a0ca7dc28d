// Platforms, devices, contexts, queues and events, to and from OpenCL's.
#include "api/interop.hpp"
#include "api/opencl/natives.hpp"
#include "api/opencl/tasks.hpp"
#include "runtime/scheduler/timeline.hpp"

#include <map>

namespace falx::api::cl {

using opencl::retain;
using opencl::subject_of;

cl_device_id device_of(const runtime::device &target) {
  check_backend(target, sycl::backend::opencl);
  return static_cast<cl_device_id>(target.path().native);
}

opencl::opencl_executor &executor_of(const runtime::device &target) {
  check_backend(target, sycl::backend::opencl);
  return static_cast<opencl::opencl_executor &>(target.engine());
}

cl_context context_of(const sycl::context &owner) {
  return executor_of(*state_of(owner).devices.front()).native_context();
}

void check_context(cl_context native, const sycl::context &owner, const char *object) {
  if (native != context_of(owner))
    fail(error_kind::invalid, "the ", object, " is of another cl_context than the SYCL context. ",
         "Create it in the one from get_native, or make the SYCL context with make_context.");
}

runtime::command_ptr submit_to_host(const sycl::context &owner, runtime::submission work) {
  return std::make_shared<runtime::work_queue>(*state_of(owner).devices.front(), runtime::queue_options{})
      ->submit(std::move(work));
}

std::vector<std::string> extensions_of(const runtime::device &target) {
  std::istringstream words(subject_of(device_of(target))(CL_DEVICE_EXTENSIONS).text());
  return {std::istream_iterator<std::string>(words), {}};
}

namespace {

using event_list = std::vector<std::shared_ptr<_cl_event>>;

// Completes with the event. No thread waits meanwhile, as a user event may never be set.
runtime::command_ptr follow(cl_event native) {
  if (auto *queue = driver.clGetEventInfo.get<cl_command_queue>(native, CL_EVENT_COMMAND_QUEUE))
    driver.clFlush(queue);
  const auto ended = std::make_shared<runtime::command>(runtime::command::kind::held, nullptr);
  auto owner = std::make_unique<runtime::command_ptr>(ended);
  const auto complete = [](cl_event, cl_int, void *owned) {
    const std::unique_ptr<runtime::command_ptr> command(static_cast<runtime::command_ptr *>(owned));
    (*command)->complete();
  };
  driver.clSetEventCallback(native, CL_COMPLETE, complete, owner.get());
  std::ignore = owner.release();
  return ended;
}

// The loader is open only if the program has a device of it.
std::vector<runtime::device *> opencl_devices() {
  std::vector<runtime::device *> found;
  for (const runtime::platform &each : runtime::discover().platforms)
    std::ranges::copy_if(each.devices, std::back_inserter(found), [](const runtime::device *member) {
      return member->facts().backend == backend_kind::opencl;
    });
  return found;
}

template <class Matches> runtime::device &find_device(const char *object, Matches matches) {
  for (runtime::device *each : opencl_devices())
    if (matches(device_of(*each))) return *each;
  fail(error_kind::invalid, "the ", object, " belongs to no OpenCL device that this program sees. ",
       "ONEAPI_DEVICE_SELECTOR='opencl:*' shows it those that another back end serves better.");
}

cl_platform_id platform_of(cl_device_id device) {
  return driver.clGetDeviceInfo.get<cl_platform_id>(device, CL_DEVICE_PLATFORM);
}

// The device as it works in a context of the program's own.
runtime::device &twin_in(cl_context native, runtime::device &original) {
  static auto &mutex = *new std::mutex;
  static auto &contexts = *new std::map<cl_context, std::shared_ptr<opencl::context>>;
  static auto &twins = *new std::map<std::pair<cl_context, runtime::device *>, runtime::device *>;
  opencl::opencl_executor &engine = executor_of(original);
  if (engine.is_in(native)) return original;
  const std::scoped_lock lock(mutex);
  runtime::device *&twin = twins[{native, &original}];
  if (!twin) twin = &original.make_twin(engine.twin_in(native, contexts[native]));
  return *twin;
}

} // namespace
} // namespace falx::api::cl

using namespace falx::api;
using namespace falx::api::cl;

FALX_BEGIN_NAMESPACE
namespace detail {

cl_platform_id interop<backend::opencl>::native(const platform &object) {
  return translating([&] { return platform_of(device_of(*falx::api::state_of(object).devices.front())); });
}

cl_device_id interop<backend::opencl>::native(const device &object) {
  return translating([&] { return retain(device_of(falx::api::state_of(object))).release(); });
}

cl_context interop<backend::opencl>::native(const context &object) {
  return translating([&] { return retain(context_of(object)).release(); });
}

cl_command_queue interop<backend::opencl>::native(const queue &object) {
  return translating([&] { return retain(shared_queue_of(*falx::api::state_of(object).work)).release(); });
}

std::vector<cl_event> interop<backend::opencl>::native(const event &object) {
  event_state &state = falx::api::state_of(object);
  std::vector<cl_event> natives;
  if (!state.command) return natives;
  translating([&] {
    device_of(state.command->queue()->target());
    if (const auto *given = static_cast<const event_list *>(state.made_from.get()))
      for (const std::shared_ptr<_cl_event> &each : *given) natives.push_back(retain(each.get()).release());
    else
      natives.push_back(retain(static_cast<cl_event>(native_fence_of(state).native())).release());
  });
  return natives;
}

platform interop<backend::opencl>::adopt(cl_platform_id native) {
  const auto is_on_it = [&](cl_device_id each) { return platform_of(each) == native; };
  return translating([&] { return handle_of(find_device("cl_platform_id", is_on_it)).get_platform(); });
}

device interop<backend::opencl>::adopt(cl_device_id native) {
  return translating([&] {
    return handle_of(find_device("cl_device_id", [&](cl_device_id each) { return each == native; }));
  });
}

context interop<backend::opencl>::adopt(cl_context native, const async_handler &on_error) {
  return translating([&] {
    std::vector<cl_device_id> members;
    if (!opencl_devices().empty())
      members = driver.clGetContextInfo.ask(native, CL_CONTEXT_DEVICES).list<cl_device_id>();
    const auto is_member = [&](cl_device_id each) { return std::ranges::count(members, each) > 0; };
    find_device("cl_context", is_member);
    auto state =
        std::make_shared<context_state>(context_state{.on_error = on_error, .made_from = retain(native)});
    for (falx::runtime::device *each : opencl_devices())
      if (is_member(device_of(*each))) state->devices.push_back(&twin_in(native, *each));
    return make_handle<context>(std::move(state));
  });
}

queue interop<backend::opencl>::adopt(cl_command_queue native, const context &owner,
                                      const async_handler &on_error) {
  return translating([&] {
    context_of(owner);
    const auto &ask = driver.clGetCommandQueueInfo;
    check_context(ask.get<cl_context>(native, CL_QUEUE_CONTEXT), owner, "cl_command_queue");
    const auto traits = ask.get<cl_command_queue_properties>(native, CL_QUEUE_PROPERTIES);
    const auto with = [&](auto... more) {
      return traits & CL_QUEUE_PROFILING_ENABLE ? property_list(more..., property::queue::enable_profiling())
                                                : property_list(more...);
    };
    queue result(owner, adopt(ask.get<cl_device_id>(native, CL_QUEUE_DEVICE)), on_error,
                 traits & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE ? with()
                                                                 : with(property::queue::in_order()));
    falx::runtime::work_queue &work = *falx::api::state_of(result).work;
    work.adopt_timeline(work.target().adopt_timeline(executor_of(work.target()).adopt_stream(native)));
    return result;
  });
}

// The events may be of any contexts, so it is the host that waits for them.
event interop<backend::opencl>::adopt(const std::vector<cl_event> &natives, const context &owner) {
  return translating([&] {
    context_of(owner);
    const auto given = std::make_shared<event_list>();
    falx::runtime::submission work;
    for (cl_event each : natives) {
      given->emplace_back(retain(each));
      work.dependencies.push_back(follow(each));
    }
    // They have ended by then, so this only reports those that failed.
    work.host_work = [given] {
      for (const std::shared_ptr<_cl_event> &each : *given) {
        cl_event awaited = each.get();
        driver.clWaitForEvents(1, &awaited);
      }
    };
    auto state = std::make_shared<event_state>();
    state->made_from = given;
    state->command = submit_to_host(owner, std::move(work));
    return make_handle<event>(std::move(state));
  });
}

} // namespace detail

namespace opencl {

bool has_extension(const platform &subject, const std::string &extension) {
  std::istringstream words(subject_of(get_native<backend::opencl>(subject))(CL_PLATFORM_EXTENSIONS).text());
  return std::count(std::istream_iterator<std::string>(words), {}, extension) > 0;
}

bool has_extension(const device &subject, const std::string &extension) {
  return std::ranges::count(translating([&] { return extensions_of(state_of(subject)); }), extension) > 0;
}

#define FALX_REFERENCE_COUNT(Handle, function, query)                                                        \
  cl_uint get_reference_count(Handle object) {                                                               \
    return translating([&] {                                                                                 \
      falx::opencl::open_driver();                                                                           \
      return driver.function.get<cl_uint>(object, query);                                                    \
    });                                                                                                      \
  }
FALX_REFERENCE_COUNT(cl_device_id, clGetDeviceInfo, CL_DEVICE_REFERENCE_COUNT)
FALX_REFERENCE_COUNT(cl_context, clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT)
FALX_REFERENCE_COUNT(cl_command_queue, clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT)
FALX_REFERENCE_COUNT(cl_event, clGetEventInfo, CL_EVENT_REFERENCE_COUNT)
FALX_REFERENCE_COUNT(cl_mem, clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT)
FALX_REFERENCE_COUNT(cl_sampler, clGetSamplerInfo, CL_SAMPLER_REFERENCE_COUNT)
FALX_REFERENCE_COUNT(cl_program, clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT)
FALX_REFERENCE_COUNT(cl_kernel, clGetKernelInfo, CL_KERNEL_REFERENCE_COUNT)

cl_int get_error_code(const exception &problem) { return falx::opencl::status_in(problem.what()); }

} // namespace opencl
FALX_END_NAMESPACE
