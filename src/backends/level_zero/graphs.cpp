#include "backends/level_zero/graphs.hpp"

#include "backends/gpu/fill.hpp"
#include "backends/level_zero/command_queue.hpp"
#include "backends/level_zero/kernels.hpp"

#include <utility>

namespace falx::level_zero {
namespace {

void append_work(void *list, const graph_node &node) {
  if (const auto *launch = std::get_if<launch_request>(&node.work)) {
    std::vector<std::byte> block;
    gpu::join_arguments(block, launch->arguments,
                        static_cast<const loaded_kernel &>(*launch->code).extras(*launch, nullptr));
    append_launch(list, *launch, std::to_array(launch->arguments.launch().group_count), block);
  } else if (const auto *copy = std::get_if<graph_node::copy>(&node.work)) {
    driver.zeCommandListAppendMemoryCopy(list, copy->to, copy->from, copy->bytes, nullptr, 0, nullptr);
  } else if (const auto *fill = std::get_if<graph_node::fill>(&node.work)) {
    driver.zeCommandListAppendMemoryFill(list, fill->to, fill->pattern.data(), 1, fill->bytes, nullptr, 0,
                                         nullptr);
  }
}

// A list may not be submitted while it runs, as the driver may rewrite it then.
class list_graph final : public gpu::driver_graph {
public:
  list_graph(gpu_device &gpu, bool is_native) : gpu_(gpu), is_native_(is_native) {
    const list_description wanted{.group = gpu.able.queue_group,
                                  .flags = is_native ? list_description::in_order : 0};
    list_.reset(result_of(driver.zeCommandListCreate, gpu.owner->handle(), gpu.handle, &wanted));
  }

  void *handle() const override { return list_.get(); }

  // Nodes between two barriers may run together.
  void *add(const graph_node &node, void *scratch, std::span<void *const> after) override {
    const bool waits =
        std::ranges::any_of(after, [&](void *each) { return static_cast<step *>(each)->level == level_; });
    step &added = steps_.emplace_back(node, waits ? ++level_ : level_);
    if (scratch) std::get<launch_request>(added.node.work).arguments.launch().scratch = scratch;
    return &added;
  }

  void instantiate() override {
    if (is_closed_) return;
    append_steps(list_.get());
    driver.zeCommandListClose(list_.get());
    is_closed_ = true;
  }

  void launch(void *stream) override {
    if (is_native_ && ended_) ended_->wait();
    void *list = list_.get();
    // Only a native command's list comes to a queue, which signals no event.
    if (void *queue = as_queue(stream)) {
      driver.zeCommandQueueExecuteCommandLists(queue, 1, &list, nullptr);
      return driver.zeCommandQueueSynchronize(queue, UINT64_MAX);
    }
    if (ended_ && !ended_->is_reached()) {
      // The device has work meanwhile.
      append_steps(stream);
      return driver.zeCommandListAppendBarrier(stream, nullptr, 0, nullptr);
    }
    const shared_event done = gpu_.owner->take_event();
    driver.zeCommandListImmediateAppendCommandListsExp(stream, 1, &list, done->handle, 0, nullptr);
    done->is_submitted = true;
    ended_ = done;
  }

private:
  struct step {
    graph_node node;
    uint32_t level;
  };

  void append_steps(void *list) const {
    for (uint32_t level = 0; const step &each : steps_) {
      if (std::exchange(level, each.level) != each.level)
        driver.zeCommandListAppendBarrier(list, nullptr, 0, nullptr);
      append_work(list, each.node);
    }
  }

  gpu_device &gpu_;
  bool is_native_;
  owned_list list_;
  std::deque<step> steps_;
  uint32_t level_ = 0;
  bool is_closed_ = false;
  shared_event ended_; // of the list's last run
};

} // namespace

bool fits_in_list(gpu_device &gpu, const graph_node &node) {
  if (const auto *launch = std::get_if<launch_request>(&node.work)) {
    const opencl_kernel &traits = static_cast<const loaded_kernel &>(*launch->code).traits;
    const launch_block &sizes = launch->arguments.launch();
    return !traits.has_messages && !traits.block_in_memory && gpu::fits_grid(sizes, gpu.most_groups(sizes));
  }
  // A list would keep the pages of other memory pinned, even after the program has freed it.
  if (const auto *copy = std::get_if<graph_node::copy>(&node.work))
    return copy->bytes > 0 && copy->to != copy->from && gpu.owner->is_usm(copy->to) &&
           gpu.owner->is_usm(copy->from);
  if (const auto *fill = std::get_if<graph_node::fill>(&node.work))
    return fill->bytes > 0 && gpu::fills_in_units(fill->to, fill->pattern, 1);
  return std::holds_alternative<std::monostate>(node.work);
}

std::unique_ptr<gpu::driver_graph> make_list_graph(gpu_device &gpu) {
  return std::make_unique<list_graph>(gpu, false);
}

std::unique_ptr<gpu::driver_graph> make_native_list_graph(gpu_device &gpu) {
  return std::make_unique<list_graph>(gpu, true);
}

} // namespace falx::level_zero
