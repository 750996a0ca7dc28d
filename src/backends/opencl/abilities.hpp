// What an OpenCL device can do for Falx's kernels.
#pragma once

#include "abi/opencl_kernel.hpp"
#include "backends/opencl/query.hpp"
#include "device/facts.hpp"

namespace falx::opencl {

struct abilities {
  spirv_features features;
  bool usm = false; // Intel's extension; otherwise SVM
  bool svm_atomics = false;
  bool reaches_all_svm = false;        // kernels need no list of the allocations
  bool lifts_allocation_limit = false; // on request, as Intel's GPUs do
};

bool takes_spirv(const subject &device);

// Empty if the device can run kernels.
std::string why_unusable(const subject &device);

// For a usable device. It completes and corrects the facts, to what holds for Falx's kernels.
abilities examine(const subject &device, device_facts &facts);

} // namespace falx::opencl
