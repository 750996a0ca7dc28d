#include "runtime/memory/memory_pool.hpp"

#include "device/error.hpp"
#include "runtime/memory/usm.hpp"

namespace falx::runtime {
namespace {

struct used_block {
  size_t bytes;
  std::shared_ptr<memory_pool> pool;
};

std::mutex pools_mutex;

std::unordered_map<const void *, used_block> &used_blocks() {
  static auto &instance = *new std::unordered_map<const void *, used_block>;
  return instance;
}

// Runs the function on the cleanup thread, as releasing memory waits for the device.
template <class Function> void after(const command_ptr &earlier, Function function) {
  make_cleanup({&earlier, earlier ? 1U : 0U},
               std::shared_ptr<void>(nullptr, [function](void *) { run_or_report(function); }))
      ->release();
}

} // namespace

bool memory_pool::spare::is_idle() {
  if (freeing && freeing->poll() == command::status::complete) freeing.reset();
  return !freeing;
}

memory_pool::memory_pool(device &owner, const void *context, const pool_options &options)
    : owner_(owner), context_(context), options_(options),
      threshold_(options.memory ? options.most_bytes : options.threshold) {
  if (!options.memory) return;
  const size_t skipped =
      std::min(-reinterpret_cast<uintptr_t>(options.memory) % allocation_alignment, options.most_bytes);
  spares_.emplace(options.memory + skipped, spare{options.most_bytes - skipped});
  reserved_bytes_ = options.most_bytes;
}

memory_pool::~memory_pool() {
  if (options_.memory) return;
  for (const auto &[memory, block] : spares_)
    run_or_report([&] { after(block.freeing, [memory, context = context_] { free_usm(memory, context); }); });
}

void memory_pool::raise_threshold(size_t bytes) {
  const std::scoped_lock lock(pools_mutex);
  threshold_ = std::max(threshold(), std::min(bytes, options_.most_bytes));
}

size_t memory_pool::reserved_bytes() {
  trim_to(threshold_);
  return reserved_bytes_;
}

void memory_pool::join_idle_neighbours() {
  for (auto block = spares_.begin(); block != spares_.end(); ++block)
    for (auto next = std::next(block);
         next != spares_.end() && block->first + block->second.bytes == next->first &&
         block->second.is_idle() && next->second.is_idle();
         next = spares_.erase(next))
      block->second.bytes += next->second.bytes;
}

void *memory_pool::take_spare(size_t bytes, const work_queue &queue,
                              std::span<const command_ptr> dependencies) {
  const auto is_available = [&](spare &block) {
    return (block.freeing && ((block.freeing->queue().get() == &queue && queue.options().in_order) ||
                              std::ranges::count(dependencies, block.freeing) > 0)) ||
           block.is_idle();
  };
  const std::scoped_lock lock(pools_mutex);
  if (options_.memory) join_idle_neighbours();
  // Only the program's own memory is divided, so elsewhere a much larger block would be wasted.
  size_t limit = options_.memory ? SIZE_MAX : bytes + bytes / 2;
  auto best = spares_.end();
  for (auto block = spares_.begin(); block != spares_.end() && limit >= bytes; ++block)
    if (block->second.bytes >= bytes && block->second.bytes <= limit && is_available(block->second)) {
      best = block;
      limit = block->second.bytes - 1;
    }
  if (best == spares_.end()) return nullptr;
  const auto [memory, block] = *best;
  spares_.erase(best);
  if (!options_.memory) bytes = block.bytes;
  if (block.bytes > bytes) spares_.emplace(memory + bytes, spare{block.bytes - bytes, block.freeing});
  used_blocks()[memory] = {bytes, shared_from_this()};
  used_bytes_ += bytes;
  return memory;
}

void *memory_pool::grow(size_t bytes) {
  void *memory = (reserved_bytes_ += bytes) <= options_.most_bytes
                     ? allocate_usm(kind(), bytes, 0, owner_, context_)
                     : nullptr;
  if (!memory) {
    reserved_bytes_ -= bytes;
    return nullptr;
  }
  const std::scoped_lock lock(pools_mutex);
  used_blocks()[memory] = {bytes, shared_from_this()};
  used_bytes_ += bytes;
  return memory;
}

void *memory_pool::allocate(size_t bytes, const work_queue &queue,
                            std::span<const command_ptr> dependencies) {
  if (bytes > std::min(options_.most_bytes, SIZE_MAX / 2)) return nullptr;
  bytes += -bytes % allocation_alignment;
  if (void *memory = take_spare(bytes, queue, dependencies); memory || options_.memory) return memory;
  if (void *memory = grow(bytes)) return memory;
  trim_to(0);
  return grow(bytes);
}

std::shared_ptr<memory_pool> memory_pool::pool_of(const void *memory) {
  const std::scoped_lock lock(pools_mutex);
  const auto found = used_blocks().find(memory);
  return found == used_blocks().end() ? nullptr : found->second.pool;
}

void memory_pool::free(void *memory, const command_ptr &freeing) {
  std::unique_lock lock(pools_mutex);
  const auto block = used_blocks().extract(memory);
  if (!block) fail(error_kind::invalid, "async_free was given ", memory, " twice.");
  spares_.emplace(static_cast<std::byte *>(memory), spare{block.mapped().bytes, freeing});
  used_bytes_ -= block.mapped().bytes;
  lock.unlock();
  // A loop that allocates and frees should not pay for the driver's calls.
  const size_t kept = std::max(threshold(), used_bytes_ + owner_.facts().memory_bytes / 32);
  if (reserved_bytes_ > kept) after(freeing, [pool = block.mapped().pool, kept] { pool->trim_to(kept); });
}

void memory_pool::trim_to(size_t reserved) {
  if (options_.memory) return;
  std::vector<void *> released;
  {
    const std::scoped_lock lock(pools_mutex);
    for (auto block = spares_.begin(); block != spares_.end() && reserved_bytes_ > reserved;) {
      if (!block->second.is_idle()) {
        ++block;
        continue;
      }
      released.push_back(block->first);
      reserved_bytes_ -= block->second.bytes;
      block = spares_.erase(block);
    }
  }
  for (void *memory : released) free_usm(memory, context_);
}

} // namespace falx::runtime
