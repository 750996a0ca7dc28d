// Level Zero's loader, opened at run time. Every call through it is checked and traced.
#pragma once

#include "backends/gpu/driver_function.hpp"
#include "backends/level_zero/api.hpp"

#include <memory>
#include <vector>

namespace falx::level_zero {

struct vendor {
  // "ZE_RESULT_ERROR_DEVICE_LOST"
  static const char *name_of(status result);
  static std::string describe_failure(const char *call, status result);
  [[noreturn]] static void fail_call(const char *call, status result);
};

struct driver_api {
#define FALX_LEVEL_ZERO_MEMBER(function, ...)                                                                \
  gpu::driver_function<vendor, status(__VA_ARGS__)> function{#function};
  FALX_LEVEL_ZERO_FUNCTIONS(FALX_LEVEL_ZERO_MEMBER)
  FALX_LEVEL_ZERO_LATER_FUNCTIONS(FALX_LEVEL_ZERO_MEMBER)
#undef FALX_LEVEL_ZERO_MEMBER
};

// Valid after `open_driver`.
extern driver_api driver;

// Throws if the loader is missing.
void open_driver();

// Destroys an object by one of the driver's functions.
template <auto Destroy> struct destroyer {
  void operator()(void *object) const { (driver.*Destroy).unchecked(object); }
};
using owned_event = std::unique_ptr<void, destroyer<&driver_api::zeEventDestroy>>;
using owned_kernel = std::unique_ptr<void, destroyer<&driver_api::zeKernelDestroy>>;
using owned_list = std::unique_ptr<void, destroyer<&driver_api::zeCommandListDestroy>>;
using owned_module = std::unique_ptr<void, destroyer<&driver_api::zeModuleDestroy>>;

// For a function whose last parameter takes a new object or an answer.
template <class Result = void *, class Function, class... Arguments>
Result result_of(const Function &function, Arguments... arguments) {
  Result result{};
  function(arguments..., &result);
  return result;
}

// For a function that first gives the length of its list.
template <class Item, class Function, class... Arguments>
std::vector<Item> list_of(const Function &function, Arguments... arguments) {
  uint32_t count = 0;
  function(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  if (count > 0) function(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

} // namespace falx::level_zero
