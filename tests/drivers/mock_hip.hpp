// What tests can ask of the mock HIP runtime.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace mock {

struct hip_launch {
  std::string kernel;
  std::array<unsigned, 3> grid, block;
  unsigned shared_bytes;
  std::string parameters;
  const void *code_object;
};

struct hip_history {
  std::vector<std::string> calls;
  std::vector<hip_launch> launches;
};

// Since the last call.
hip_history take_hip_history();
// Each launch calls it, unless it is empty.
void act_as_kernel(std::function<void(const hip_launch &)> action);

} // namespace mock
#pragma GCC visibility pop
