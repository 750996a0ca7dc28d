// What a command does, as data with all its addresses. It can be printed, copied and run again.
#pragma once

#include "device/executor.hpp"

#include <functional>
#include <variant>

namespace falx::runtime {

// Empties a kernel's output buffer. It starts first, as a driver may run the kernel within the launch.
struct output_reader {
  virtual ~output_reader() = default;
  virtual void before_launch() = 0;
};

// The same launch with a copy of a struct in host memory among its arguments.
struct promoted_launch {
  const program *code;
  argument_block arguments;
  bool is_isolated; // it writes no host memory, and waits for nothing
};

// Takes that copy, so it is only called when nothing can change the struct before the kernel starts.
using promoter = std::function<std::optional<promoted_launch>(const argument_block &plain)>;

// Gets timed fences from before and after a launch.
using launch_timer = std::function<void(std::shared_ptr<fence> start, std::shared_ptr<fence> end)>;

struct kernel_launch;

struct launch_action {
  launch_request request;
  const std::string *label; // of the kernel; it lives until the process ends
  std::vector<std::shared_ptr<output_reader>> readers;
  // These are usually empty.
  promoter promote;
  launch_timer timer;
  std::shared_ptr<kernel_launch> origin; // without its arguments; only if it is worth fusing
  uint64_t failure_offset = 0;           // of the failure_channel among its arguments, if it may fail
};

struct copy_action {
  struct part {
    bool operator==(const part &) const = default;

    std::byte *to;
    const std::byte *from;
    size_t bytes;
  };
  std::vector<part> parts;
  bool is_pageable = false; // one end is host memory that is not USM
};

struct fill_action {
  std::vector<std::span<std::byte>> parts; // each holds whole patterns
  std::vector<std::byte> pattern;
};

// With a pattern, it fills the rows and has no source.
struct rows_action {
  rows all;
  std::vector<std::byte> pattern;
};

// A prefetch, unless it has advice.
struct hint_action {
  const void *memory;
  size_t bytes;
  std::optional<int> advice;
};

// The pieces run in order.
struct graph_action {
  std::vector<std::shared_ptr<const work_graph>> pieces;
};

// Adds work through the driver's own interface, and does not wait for it.
struct native_action {
  std::function<void(stream &)> enqueue;
};

struct host_action {
  std::function<void()> function;
  bool is_host_task = false; // the program's own, whose loss at exit is a failure
  // For the checker.
  bool runs_program_code = false;
  bool is_for_device = false; // it may be given device memory
};

// A command without an action only orders others.
using action = std::variant<std::monostate, launch_action, copy_action, fill_action, rows_action, hint_action,
                            graph_action, native_action, host_action>;

inline bool is_empty(const action &work) { return std::holds_alternative<std::monostate>(work); }

// Whether a GPU's driver would hold up its caller until the stream's earlier work is done, and that is worth
// avoiding. A small copy is not: its result is mostly needed at once, and often read without a wait.
bool is_large_pageable_copy(const action &work);

// Any but a host_action. A launch's arguments move to the stream, so run a copy of one that is to be kept.
void run(action &work, stream &target);
// A host_action, or a copy within the host's memory.
void run_on_host(const action &work);

// "kernel 'blur' (blur.cpp:41)", "a copy of 64 bytes", "a host task"
std::string name_of_action(const action &work);

} // namespace falx::runtime
