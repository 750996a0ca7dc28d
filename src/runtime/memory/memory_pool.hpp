// USM whose allocations and frees are commands, so that a block is used again without a wait on the host.
//
// A block is in use, or else spare. A spare block goes to the next allocation that is ordered after its free.
// One lock guards all pools, and is never held while memory is allocated or released.
#pragma once

#include "runtime/scheduler/work_queue.hpp"

namespace falx::runtime {

struct pool_options {
  memory_kind kind = memory_kind::device;
  size_t most_bytes = SIZE_MAX;
  size_t threshold = 0; // of reserved bytes, up to which spare blocks are kept
  bool zeroes = false;
  std::byte *memory = nullptr; // the program's own `most_bytes`, which the pool divides
};

// Its blocks keep it alive while they are in use.
class memory_pool : public std::enable_shared_from_this<memory_pool> {
public:
  memory_pool(device &owner, const void *context, const pool_options &options);
  memory_pool(const memory_pool &) = delete;
  memory_pool &operator=(const memory_pool &) = delete;
  ~memory_pool();

  device &owner() const { return owner_; }
  const void *context() const { return context_; }
  memory_kind kind() const { return options_.kind; }
  bool zeroes() const { return options_.zeroes; }
  size_t threshold() const { return threshold_; }
  void raise_threshold(size_t bytes);
  size_t used_bytes() const { return used_bytes_; }
  // After it has released what it can above its threshold.
  size_t reserved_bytes();

  // For the next command of `queue`, which follows `dependencies`. Null if there is no room.
  void *allocate(size_t bytes, const work_queue &queue, std::span<const command_ptr> dependencies);
  // Null unless `memory` is a block in use.
  static std::shared_ptr<memory_pool> pool_of(const void *memory);
  // The block is spare once `freeing` is complete; at once, if that is null.
  void free(void *memory, const command_ptr &freeing);

private:
  struct spare {
    size_t bytes;
    command_ptr freeing;

    bool is_idle();
  };

  void *take_spare(size_t bytes, const work_queue &queue, std::span<const command_ptr> dependencies);
  void join_idle_neighbours();
  void *grow(size_t bytes);
  void trim_to(size_t reserved);

  device &owner_;
  const void *context_;
  pool_options options_;
  std::map<std::byte *, spare> spares_;
  std::atomic<size_t> threshold_, used_bytes_{0}, reserved_bytes_{0};
};

} // namespace falx::runtime
