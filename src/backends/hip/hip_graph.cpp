#include "backends/hip/hip_graph.hpp"

#include "backends/gpu/fill.hpp"
#include "backends/hip/hip_program.hpp"

namespace falx::hip {
namespace {

std::array<uint32_t, 3> narrow(const uint64_t (&sizes)[3]) {
  return {static_cast<uint32_t>(sizes[0]), static_cast<uint32_t>(sizes[1]), static_cast<uint32_t>(sizes[2])};
}

class hip_graph final : public gpu::driver_graph {
public:
  hip_graph(hip_device &gpu, void *handle) : gpu_(gpu), graph_(handle) {}
  hip_graph(const hip_graph &) = delete;
  hip_graph &operator=(const hip_graph &) = delete;
  ~hip_graph() override {
    if (executable_) driver.hipGraphExecDestroy.unchecked(executable_);
    driver.hipGraphDestroy.unchecked(graph_);
  }

  void *handle() const override { return graph_; }
  bool launches_name_memory() const override { return has_ranges_; }

  void *add(const graph_node &node, void *scratch, std::span<void *const> after) override {
    void *added = nullptr;
    const auto add_with = [&](const auto &function, auto... parameters) {
      function(&added, graph_, after.empty() ? nullptr : after.data(), after.size(), parameters...);
    };
    if (const auto *launch = std::get_if<launch_request>(&node.work)) {
      const auto &code = static_cast<const hip_program &>(*launch->code);
      const launch_block &sizes = launch->arguments.launch();
      std::vector<std::byte> block;
      code.write_parameters(block, launch->arguments, nullptr, gpu_);
      has_ranges_ |= !code.atomic_pointers.empty();
      if (scratch) reinterpret_cast<launch_block *>(block.data())->scratch = scratch;
      size_t bytes = block.size();
      std::array extra = launch_buffer(block.data(), bytes);
      const kernel_node all{
          narrow(sizes.group_size),  extra.data(), code.function,
          narrow(sizes.group_count), nullptr,      static_cast<unsigned>(launch->local_bytes)};
      add_with(driver.hipGraphAddKernelNode, &all);
    } else if (const auto *copy = std::get_if<graph_node::copy>(&node.work)) {
      add_with(driver.hipGraphAddMemcpyNode1D, copy->to, copy->from, copy->bytes, copy_by_addresses);
    } else if (const auto *fill = std::get_if<graph_node::fill>(&node.work)) {
      const gpu::fill_words words(fill->to, fill->pattern);
      const fill_node all{fill->to,   static_cast<unsigned>(words.unit), 1, 0,
                          words.word, fill->bytes / words.unit};
      add_with(driver.hipGraphAddMemsetNode, &all);
    } else if (const auto *native = std::get_if<std::shared_ptr<native_graph>>(&node.work)) {
      const std::scoped_lock lock((*native)->in_use);
      add_with(driver.hipGraphAddChildGraphNode, (*native)->native());
    } else {
      add_with(driver.hipGraphAddEmptyNode);
    }
    return added;
  }

  void instantiate() override {
    if (!executable_) driver.hipGraphInstantiateWithFlags(&executable_, graph_, 0);
  }
  void launch(void *stream) override { driver.hipGraphLaunch(executable_, stream); }

private:
  hip_device &gpu_;
  void *graph_;
  bool has_ranges_ = false;
  void *executable_ = nullptr;
};

} // namespace

std::unique_ptr<gpu::driver_graph> make_graph(hip_device &gpu, void *handle) {
  return std::make_unique<hip_graph>(gpu, handle);
}

} // namespace falx::hip
