// Records a native command as a graph of the driver's.
#pragma once

#include "backends/gpu/vendor_stream.hpp"

namespace falx::gpu {

// For a graph that a native command has filled.
std::shared_ptr<native_graph> make_native_graph(vendor_calls &gpu, std::unique_ptr<driver_graph> graph);

std::shared_ptr<native_graph> record_native(executor &engine, vendor_device &gpu,
                                            const std::function<void(native_recorder &)> &add);

} // namespace falx::gpu
