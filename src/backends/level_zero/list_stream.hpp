// Kernels, copies, fills and fences on an immediate command list.
#pragma once

#include "backends/gpu/graph_cache.hpp"
#include "backends/gpu/messages.hpp"
#include "backends/gpu/milestones.hpp"
#include "backends/gpu/scratch.hpp"
#include "backends/level_zero/command_list.hpp"
#include "backends/level_zero/gpu_device.hpp"

namespace falx::level_zero {

class list_stream final : public stream {
public:
  list_stream(gpu_device &gpu, void *handle, bool in_order, bool sees_host_writes)
      : gpu_(gpu), list_(gpu, handle, in_order), in_order_(in_order),
        messages_(gpu.memory, sees_host_writes, this) {}

  command_list &list() { return list_; }

  void launch(launch_request request) override;
  void copy(void *to, const void *from, size_t bytes) override;
  void fill(void *to, std::span<const std::byte> pattern, size_t count) override;
  // The driver moves shared memory before a kernel that may use it.
  void prefetch(const void *, size_t) override {}
  void run_graph(const std::shared_ptr<const work_graph> &graph) override;

  std::shared_ptr<fence> insert_fence(bool timed) override;
  void wait_for(const std::shared_ptr<fence> &other) override { list_.wait_for(other->native(), other); }
  bool idle() override;
  void synchronize() override;
  void limit_backlog() override;

  void *native() const override { return list_.handle(); }
  void enqueue_native(const std::function<void()> &enqueue) override { list_.lend(enqueue); }
  void retire() noexcept override;

private:
  struct staging_block {
    void *memory;
    shared_event read;
  };

  // Copies through host USM, so that `bytes` need not last.
  void upload(void *to, std::span<const std::byte> bytes);

  gpu_device &gpu_;
  mutable command_list list_;
  bool in_order_;
  gpu::message_reader messages_;
  gpu::scratch_memory scratch_{gpu_.memory, *this};
  gpu::scratch_memory large_arguments_{gpu_.memory, *this};
  gpu::graph_cache graphs_{gpu_, gpu_.memory, *this};
  gpu::milestones<event> milestones_;
  std::vector<std::byte> block_;
  std::map<size_t, std::deque<staging_block>> staging_; // by size, the oldest first
};

} // namespace falx::level_zero
