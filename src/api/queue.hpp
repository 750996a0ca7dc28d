// What is behind a queue.
#pragma once

#include "api/context.hpp"
#include "runtime/scheduler/work_queue.hpp"

namespace falx::api {

struct queue_state {
  queue_state(context_ptr owner, runtime::device &target, program_function on_error,
              api::properties properties, void (*terminate)());
  queue_state(const queue_state &) = delete;
  queue_state &operator=(const queue_state &) = delete;
  ~queue_state();

  // Calls the asynchronous handler, which may throw.
  void handle(const std::vector<std::exception_ptr> &errors) const;

  context_ptr owner;
  program_function on_error;
  api::properties properties;
  void (*terminate)();
  std::shared_ptr<runtime::work_queue> work;
};

} // namespace falx::api
