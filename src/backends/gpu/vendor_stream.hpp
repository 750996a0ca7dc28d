// What a stream of CUDA and one of HIP do alike: fills, fences and waits.
#pragma once

#include "backends/gpu/events.hpp"
#include "backends/gpu/graph_cache.hpp"
#include "backends/gpu/scratch.hpp"

namespace falx::gpu {

// Lives until the process ends.
struct vendor_device : stream_calls {
  // For any but a launch.
  bool fits_in_graph(const graph_node &node) const;

  memory_pool memory{*this};
  event_pool events{*this};
  std::unique_ptr<stream> capturing_stream; // under `memory.device_wide_waits`
};

class vendor_stream : public stream {
public:
  vendor_stream(vendor_device &gpu, void *handle) : scratch_(gpu.memory, *this), gpu_(gpu), handle_(handle) {}

  void fill(void *to, std::span<const std::byte> pattern, size_t count) override;
  void run_graph(const std::shared_ptr<const work_graph> &graph) final;
  std::shared_ptr<fence> insert_fence(bool timed) override { return gpu_.events.record(handle_, timed); }
  void wait_for(const std::shared_ptr<fence> &other) override;
  bool idle() override;
  void synchronize() override;
  void *native() const final { return handle_; }
  void enqueue_native(const std::function<void()> &enqueue) final;

protected:
  scratch_memory scratch_;

private:
  vendor_device &gpu_;
  void *handle_;
  graph_cache graphs_{gpu_, gpu_.memory, *this};
};

} // namespace falx::gpu
