// Memory, programs and streams on a Level Zero device.
#pragma once

#include "backends/gpu/spirv_device.hpp"
#include "backends/level_zero/command_list.hpp"
#include "backends/level_zero/gpu_device.hpp"

namespace falx::level_zero {

class level_zero_executor final : public gpu::spirv_executor {
public:
  level_zero_executor(std::shared_ptr<context> owner, void *device, device_facts facts, const abilities &able)
      : spirv_executor(std::move(facts), able.features), gpu_(std::move(owner), device, able) {}

  void *allocate(memory_kind kind, size_t bytes) override { return gpu_.memory.allocate(kind, bytes); }
  void release(memory_kind kind, void *memory) override { gpu_.memory.release(kind, memory); }
  std::unique_ptr<stream> open_stream(stream_priority priority) override;

  std::string finish_compiling(std::string code) override;
  std::unique_ptr<program> load(std::string_view binary, const std::filesystem::path &file,
                                const std::string &symbol) override;
  bool fits_one_grid(const launch_block &launch) const override {
    return gpu::fits_grid(launch, gpu_.most_groups(launch));
  }

  bool has_graphs() const override { return gpu_.has_graphs(); }
  bool fits_in_graph(const graph_node &node) const override;
  std::shared_ptr<native_graph> record_native(const std::function<void(native_recorder &)> &add) override;

  const void *fence_domain() const override { return gpu_.owner.get(); }
  // The other device may be in another context, or out of reach.
  bool copies_from_peers() const override { return false; }
  bool can_access(executor &peer, bool with_atomics) override;
  void set_peer_access(executor &peer, bool enabled) override;

  // For interoperability.
  gpu_device &gpu() { return gpu_; }
  std::shared_ptr<level_zero_executor> in_context(std::shared_ptr<context> other) const {
    return std::make_shared<level_zero_executor>(std::move(other), gpu_.handle, facts_, gpu_.able);
  }
  std::unique_ptr<stream> make_stream(void *list, bool in_order);
  // For the handle of one of its streams.
  command_list &list_of(void *handle);

private:
  std::string build_options() const;

  mutable gpu_device gpu_;
  std::mutex lists_mutex_;
  std::map<void *, command_list *> lists_;
};

} // namespace falx::level_zero
