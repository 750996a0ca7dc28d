// A buffer's memory on the host and on each device that has memory of its own.
#pragma once

#include "runtime/scheduler/background_commands.hpp"
#include "runtime/scheduler/buffers/stretch_map.hpp"

#include <functional>
#include <list>
#include <memory>

namespace falx::runtime {

// Gives memory for the host replica.
using host_allocator = std::function<std::shared_ptr<void>(size_t bytes)>;

struct replica {
  device *place;    // null for the host
  void *allocation; // null for the user's memory
  std::byte *address;
  bool writable;
  byte_range seeded{}; // it has been given the initial contents of these bytes
};

class replica_set {
public:
  replica_set(size_t bytes, size_t alignment, void *user_memory, bool writable, host_allocator allocate);
  replica_set(const replica_set &) = delete;
  replica_set &operator=(const replica_set &) = delete;
  ~replica_set();

  // The one that commands in that place work on. It is allocated on first use.
  replica &in(device *place);
  // With the one on the host, if data may have to pass through it.
  void allocate_for(device *place);
  // Keeps commands from writing to the user's memory, unless one has been given its address already.
  void protect_user_memory();

  std::list<replica> &all() { return replicas_; }

private:
  size_t bytes_;
  size_t alignment_;
  host_allocator allocate_;
  std::shared_ptr<void> allocated_;
  bool user_memory_in_use_ = false;
  std::list<replica> replicas_;
};

bool copies_directly(const device &to, const device &from);

// Of the buffers that are destroyed, and whose commands are not complete.
background_commands &pending_releases();

} // namespace falx::runtime
