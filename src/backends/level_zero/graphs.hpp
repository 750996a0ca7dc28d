// Graphs as regular command lists, which an immediate list runs.
#pragma once

#include "backends/level_zero/gpu_device.hpp"

namespace falx::level_zero {

bool fits_in_list(gpu_device &gpu, const graph_node &node);
std::unique_ptr<gpu::driver_graph> make_list_graph(gpu_device &gpu);
// Its list is in order, and open for a native command to append to.
std::unique_ptr<gpu::driver_graph> make_native_list_graph(gpu_device &gpu);

} // namespace falx::level_zero
