// The calls that GPUs' drivers have in common but for their names, on one GPU.
#pragma once

#include "backends/gpu/driver_graph.hpp"

#include <atomic>

namespace falx::gpu {

// Rises whenever a driver takes addresses back, on any GPU. Its graphs of copies and fills are then stale.
inline constinit std::atomic<uint64_t> driver_frees{0};

// For memory and graphs: those of CUDA, HIP and Level Zero.
struct vendor_calls {
  virtual ~vendor_calls() = default;

  // Makes the GPU current on this thread, which the other calls need. The first call opens it.
  virtual void enter() = 0;
  virtual bool is_the_only_one_open() const = 0;
  // Waits for all its work. Returns false once the driver has shut down at exit.
  virtual bool finish_all() = 0;

  // Null when memory runs out.
  virtual void *allocate(memory_kind kind, size_t bytes) = 0;
  virtual void free(memory_kind kind, void *memory) = 0;

  virtual bool has_graphs() const = 0;
  virtual bool updates_graphs() const = 0;
  virtual std::unique_ptr<driver_graph> make_graph() = 0;
};

// For streams and events, which are the driver's handles: those of CUDA and HIP.
struct stream_calls : vendor_calls {
  // Repeats the low `unit` bytes of the word, which are 1, 2 or 4.
  virtual void fill(void *to, uint32_t word, size_t unit, size_t count, void *stream) = 0;

  virtual void *create_stream(stream_priority priority) = 0;
  virtual bool is_idle(void *stream) = 0;
  virtual void finish(void *stream) = 0;
  virtual void wait_in(void *stream, void *event) = 0;

  virtual void *create_event(bool timed) = 0;
  virtual void record(void *event, void *stream) = 0;
  virtual bool is_reached(void *event) = 0;
  virtual void wait_for(void *event) = 0;
  virtual float milliseconds_between(void *earlier, void *later) = 0;

  virtual void begin_capture(void *stream) = 0;
  virtual std::unique_ptr<driver_graph> end_capture(void *stream) = 0;
};

} // namespace falx::gpu
