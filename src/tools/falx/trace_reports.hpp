// The tables and timelines that `falx trace` makes of a process.
#pragma once

#include "tools/falx/trace_data.hpp"

#include <ostream>

namespace falx::tools {

void print_host_timing(std::ostream &out, traced_process &process);
// With the kernels that were built, and the transfers that buffers caused. `verbose` tells ranges and sizes
// apart.
void print_device_timing(std::ostream &out, traced_process &process, bool verbose);
void print_submission(std::ostream &out, traced_process &process, bool verbose);
void print_timeline(std::ostream &out, traced_process &process, bool verbose);
// Prints nothing if all commands finished.
void print_unfinished(std::ostream &out, traced_process &process);

struct chrome_tracks {
  bool calls = false;    // and builds, for each thread
  bool by_queue = false; // commands
  bool by_kernel = false;
};

// In the Trace Event Format, which Perfetto and Chrome open.
void write_chrome_trace(std::ostream &out, traced_process &process, chrome_tracks tracks);

} // namespace falx::tools
