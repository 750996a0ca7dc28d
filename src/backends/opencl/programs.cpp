#include "backends/opencl/programs.hpp"

#include "os/shared_library.hpp"
#include "os/worker_thread.hpp"

#include <list>

namespace falx::opencl {
namespace {

void build(cl_program program, cl_device_id device, const char *options) {
  check_build(driver.clBuildProgram.name,
              driver.clBuildProgram.unchecked(program, 1, &device, options, nullptr, nullptr), program,
              {&device, 1});
}

built_binary build_here(context &owner, cl_device_id device, std::string_view spirv, const char *options,
                        std::vector<cl_program> objects) {
  cl_int status = CL_SUCCESS;
  owned<cl_program> program(driver.clCreateProgramWithIL.attempt(
      status, owner.handle(), static_cast<const void *>(spirv.data()), spirv.size()));
  check_build(driver.clCreateProgramWithIL.name, status, nullptr, {});
  if (objects.empty()) {
    build(program.get(), device, options);
  } else {
    compile_object(program.get(), {&device, 1}, options);
    objects.push_back(program.get());
    program = link_objects(owner.handle(), {&device, 1}, objects);
  }

  // The lists have an entry for each device of the context.
  const auto devices = driver.clGetProgramInfo.ask(program.get(), CL_PROGRAM_DEVICES).list<cl_device_id>();
  const auto sizes = driver.clGetProgramInfo.ask(program.get(), CL_PROGRAM_BINARY_SIZES).list<size_t>();
  const size_t own = std::ranges::find(devices, device) - devices.begin();
  if (own >= sizes.size() || sizes[own] == 0)
    fail(error_kind::build, "the driver has built it, but gives no binary");
  std::string binary(sizes[own], '\0');
  std::vector<char *> destinations(sizes.size());
  destinations[own] = binary.data();
  driver.clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES, destinations.size() * sizeof(char *),
                          destinations.data(), nullptr);
  return {binary, driver.clGetProgramBuildInfo.ask(program.get(), device, CL_PROGRAM_BUILD_LOG).text()};
}

// Intel's CPU driver keeps 29 MB for each thread that has ever built a program. So builds share threads, of
// which there are only as many as have been needed at once.
class building_thread {
public:
  building_thread() {
    const std::scoped_lock lock(pool().mutex);
    if (pool().idle.empty())
      taken_.emplace_back("falx-build");
    else
      taken_.splice(taken_.end(), pool().idle, pool().idle.begin());
  }
  building_thread(const building_thread &) = delete;
  building_thread &operator=(const building_thread &) = delete;
  ~building_thread() {
    const std::scoped_lock lock(pool().mutex);
    if (taken_.front().exists()) pool().idle.splice(pool().idle.begin(), taken_);
  }

  void run(const std::function<void()> &action) const {
    // A driver may open libraries as it builds, and the caller may be a library's constructor.
    if (!taken_.front().run_within(std::chrono::milliseconds(500), os::wait_for_loader)) return action();
    taken_.front().run(action);
  }

private:
  struct thread_list {
    std::mutex mutex;
    std::list<os::worker_thread> idle; // the latest first
  };

  static thread_list &pool() {
    static auto &instance = *new thread_list;
    return instance;
  }

  std::list<os::worker_thread> taken_;
};

} // namespace

void check_build(const char *call, cl_int status, cl_program program, std::span<const cl_device_id> devices) {
  if (status == CL_SUCCESS) return;
  std::string log;
  for (cl_device_id each : program ? devices : devices.first(0))
    log += driver.clGetProgramBuildInfo.ask(program, each, CL_PROGRAM_BUILD_LOG).text();
  fail(error_kind::build, describe_failure(call, status), log.empty() ? "" : ". The driver's log:\n", log);
}

void compile_object(cl_program program, std::span<const cl_device_id> devices, const char *options) {
  check_build(driver.clCompileProgram.name,
              driver.clCompileProgram.unchecked(program, devices.size(), devices.data(), options, 0, nullptr,
                                                nullptr, nullptr, nullptr),
              program, devices);
}

owned<cl_program> link_objects(cl_context owner, std::span<const cl_device_id> devices,
                               std::span<const cl_program> objects) {
  cl_int status = CL_SUCCESS;
  owned<cl_program> linked(driver.clLinkProgram.attempt(status, owner, devices.size(), devices.data(), "",
                                                        objects.size(), objects.data(), nullptr, nullptr));
  check_build(driver.clLinkProgram.name, status, linked.get(), devices);
  return linked;
}

built_binary build_binary(context &owner, cl_device_id device, std::string_view spirv, const char *options,
                          std::vector<cl_program> objects) {
  built_binary binary;
  building_thread().run([&] { binary = build_here(owner, device, spirv, options, std::move(objects)); });
  return binary;
}

owned<cl_program> load_binary(context &owner, cl_device_id device, std::string_view binary,
                              const char *options) {
  const size_t size = binary.size();
  const auto *bytes = reinterpret_cast<const unsigned char *>(binary.data());
  owned<cl_program> program(
      driver.clCreateProgramWithBinary.make(owner.handle(), 1, &device, &size, &bytes, nullptr));
  build(program.get(), device, options);
  return program;
}

} // namespace falx::opencl
