// What a command group gathers for a SYCL kernel: its bundle or constants, local memory and streams.
#pragma once

#include "api/accessor_state.hpp"
#include "api/bundle.hpp"
#include "api/queue.hpp"
#include "api/stream.hpp"

namespace falx::api {

using printer_list = std::vector<std::shared_ptr<stream_printer>>;

class kernel_command {
public:
  kernel_command(const queue_state &primary, const queue_state *secondary) : queues_{&primary, secondary} {}

  void use_bundle(bundle_ptr bundle);
  // Throws if a bundle supplies the constants.
  constant_values &own_constants();
  // Returns the offset in local memory.
  size_t reserve_local(size_t bytes, size_t alignment);
  void add_stream(accessor_state &stream) { streams_.emplace_back(stream); }

  // Copies the functor. Throws if the kernel cannot run on the queues' devices.
  runtime::kernel_launch record(const sycl::detail::kernel_call &call) const;
  // Adds what the command group may have been given since. `required` are its accessors.
  printer_list complete(runtime::kernel_launch &launch, std::span<const accessor_ref> required);

private:
  void check_support(const runtime::kernel &code, const queue_state &queue) const;
  void add_constants(runtime::kernel_launch &launch) const;

  const queue_state *queues_[2];
  bundle_ptr bundle_;
  constant_values constants_;
  size_t local_bytes_ = 0;
  std::vector<runtime::accessor_extent> local_extents_; // only under the checker
  std::vector<accessor_ref> streams_;
};

} // namespace falx::api
