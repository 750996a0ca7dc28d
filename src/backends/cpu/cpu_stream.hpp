// Kernels, copies and fills as steps on the thread pool.
#pragma once

#include "abi/cpu_kernel.hpp"
#include "backends/cpu/thread_pool.hpp"
#include "device/executor.hpp"

namespace falx::cpu {

struct cpu_program final : program {
  kernel_function *function = nullptr;
  kernel_requirements needs{}; // its static local memory is on top of the limit
  waiting waits = waiting::never;
};

std::unique_ptr<stream> make_stream(thread_pool &pool);

} // namespace falx::cpu
