// The host's side of abi/failures.hpp: turns the failure of a work-item into an error.
#pragma once

#include "abi/failures.hpp"
#include "runtime/device.hpp"

namespace falx::runtime {

// It lives until the process ends.
class failure_log {
public:
  // It is ready for kernels that follow in `line`.
  failure_log(device &owner, stream &line);

  // For the kernels of graphs, whose arguments are fixed before their stream is known.
  static failure_log &for_graphs_on(device &owner);
  // Null if there is none yet.
  static failure_log *find_for_graphs_on(const device &owner);

  // `label` lives until the process ends.
  failure_channel channel_for(const std::string &label) const;
  bool has_failure();
  // Throws if a kernel has failed since the last call.
  void deliver();

private:
  device &owner_;
  uint32_t *claimed_;
  failure_record *record_;
  std::mutex mutex_;
};

} // namespace falx::runtime
