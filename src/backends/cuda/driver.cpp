#include "backends/cuda/driver.hpp"

#include "device/error.hpp"
#include "os/shared_library.hpp"

namespace falx::cuda {
namespace {

constexpr int oldest_version = 12020;

decltype(cuGetErrorName) *get_error_name = nullptr;
decltype(cuGetErrorString) *get_error_string = nullptr;

} // namespace

constinit driver_api driver;

void fail_call(const char *call, CUresult result) {
  const char *name = nullptr;
  const char *meaning = nullptr;
  if (get_error_name(result, &name) != CUDA_SUCCESS || get_error_string(result, &meaning) != CUDA_SUCCESS)
    fail(error_kind::runtime, call, " failed with code ", result, ", which the CUDA driver has no name for");
  fail(result == CUDA_ERROR_OUT_OF_MEMORY ? error_kind::memory_allocation : error_kind::runtime, call,
       " failed with ", name, " (", meaning, ")");
}

void open_driver() {
  const os::shared_library library("libcuda.so.1");
  get_error_name = library.get<decltype(cuGetErrorName)>("cuGetErrorName");
  get_error_string = library.get<decltype(cuGetErrorString)>("cuGetErrorString");

  const driver_function<decltype(cuDriverGetVersion)> get_version{
      "cuDriverGetVersion", library.get<decltype(cuDriverGetVersion)>("cuDriverGetVersion")};
  get_version(&driver.version);
  if (driver.version < oldest_version)
    fail(error_kind::runtime, "the NVIDIA driver supports CUDA ", driver.version / 1000, '.',
         driver.version % 1000 / 10, ", and Falx needs 12.2 or later. Update the driver.");

#define FALX_LOAD(function) driver.function.unchecked = library.get<decltype(::function)>(#function);
  FALX_CUDA_FUNCTIONS(FALX_LOAD)
  driver.cuInit(0);
}

} // namespace falx::cuda
