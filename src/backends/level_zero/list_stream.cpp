#include "backends/level_zero/list_stream.hpp"

#include "backends/gpu/fill.hpp"
#include "backends/level_zero/kernels.hpp"

#include <bit>

namespace falx::level_zero {
namespace {

class list_fence final : public fence {
public:
  list_fence(gpu_device &gpu, command_list &list, gpu::message_reader &messages, bool timed)
      : gpu_(gpu), list_(list), messages_(messages), epoch_(timed ? gpu.recent_epoch() : epoch{}),
        event_(timed ? list.append_timestamp() : list.end()) {}

  bool reached() override {
    if (!event_->is_reached()) return false;
    wait();
    return true;
  }

  void wait() override {
    event_->wait();
    list_.collect();
    messages_.deliver_after(printing_launches_);
  }

  uint64_t nanoseconds() override {
    return epoch_.host_nanoseconds + gpu_.nanoseconds_between(epoch_.ticks, *event_->ticks);
  }
  uint64_t nanoseconds_since(fence &earlier) override {
    return gpu_.nanoseconds_between(*static_cast<list_fence &>(earlier).event_->ticks, *event_->ticks);
  }
  void *native() const override { return event_->handle; }

private:
  gpu_device &gpu_;
  command_list &list_;
  gpu::message_reader &messages_;
  uint64_t printing_launches_ = messages_.launches_so_far();
  epoch epoch_; // from before the timestamp
  shared_event event_;
};

} // namespace

void list_stream::upload(void *to, std::span<const std::byte> bytes) {
  constexpr size_t least_bytes = 4096, most_bytes_of_a_size = 32 << 20;
  const size_t size = std::bit_ceil(std::max(bytes.size(), least_bytes));
  std::deque<staging_block> &blocks = staging_[size];
  if (blocks.size() * size >= most_bytes_of_a_size && blocks.front().read) blocks.front().read->wait();
  if (blocks.empty() || (blocks.front().read && !blocks.front().read->is_reached())) {
    void *memory = gpu_.memory.allocate(memory_kind::host, size);
    if (!memory)
      fail(error_kind::memory_allocation, "the host has no room to pass ", size, " bytes to the device.");
    blocks.emplace_front(memory);
  }
  staging_block &block = blocks.emplace_back(blocks.front().memory);
  blocks.pop_front();
  std::memcpy(block.memory, bytes.data(), bytes.size());
  copy(to, block.memory, bytes.size());
  block.read = list_.own_end();
}

void list_stream::launch(launch_request request) {
  const auto &code = static_cast<const loaded_kernel &>(*request.code);
  launch_block &sizes = request.arguments.launch();
  if (request.scratch_bytes) sizes.scratch = scratch_.at_least(request.scratch_bytes);
  void *const in_memory =
      code.traits.block_in_memory
          ? large_arguments_.at_least(std::bit_ceil(
                std::max(request.arguments.size() + sizeof(launch_extras), sizeof(reduction_scratch))))
          : nullptr;
  messages_.lend_if(code.traits.has_messages, [&](message_buffer *messages) {
    gpu::for_each_piece(sizes, gpu_.most_groups(sizes), [&](const gpu::extents &groups) {
      gpu::join_arguments(block_, request.arguments, code.extras(request, messages));
      if (in_memory) upload(in_memory, block_);
      list_.append([&](void *list) {
        append_launch(list, request, groups,
                      in_memory ? std::as_bytes(std::span(&in_memory, 1))
                                : std::span<const std::byte>(block_));
      });
    });
  });
}

void list_stream::copy(void *to, const void *from, size_t bytes) {
  if (to == from || bytes == 0) return;
  list_.append(
      [&](void *list) { driver.zeCommandListAppendMemoryCopy(list, to, from, bytes, nullptr, 0, nullptr); });
}

// Until mid-2025, Intel's driver kept 64 KiB for each fill with a longer pattern, as long as the list lived.
void list_stream::fill(void *to, std::span<const std::byte> pattern, size_t count) {
  const size_t bytes = pattern.size() * count;
  if (bytes == 0) return;
  if (gpu::fills_in_units(to, pattern, 1))
    return list_.append([&](void *list) {
      driver.zeCommandListAppendMemoryFill(list, to, pattern.data(), 1, bytes, nullptr, 0, nullptr);
    });
  const std::vector<std::byte> seed = gpu::seed_of(pattern, bytes);
  upload(to, seed);
  gpu::double_seed(*this, to, seed.size(), bytes);
}

// A program's list need not be in order, and then takes the nodes one by one.
void list_stream::run_graph(const std::shared_ptr<const work_graph> &graph) {
  if (!gpu_.has_graphs()) return run_in_order(*graph, *this);
  list_.lend([&] {
    if (!in_order_ || !graphs_.launch(graph)) run_in_order(*graph, *this);
  });
}

std::shared_ptr<fence> list_stream::insert_fence(bool timed) {
  return std::make_shared<list_fence>(gpu_, list_, messages_, timed);
}

bool list_stream::idle() {
  return messages_.deliver_all_after([&] { return list_.is_idle(); });
}

void list_stream::synchronize() {
  messages_.deliver_all_after([&] {
    if (const shared_event done = list_.end()) done->wait();
    list_.collect();
    return true;
  });
}

void list_stream::limit_backlog() {
  milestones_.add_and_wait(list_.own_end(), [](event *each) { return each->is_pending(); });
}

void list_stream::retire() noexcept {
  run_or_report([&] { list_.retire(); });
}

} // namespace falx::level_zero
