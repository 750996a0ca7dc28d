// A graph of CUDA's driver or of HIP, in the terms that they share.
#pragma once

#include "device/work_graph.hpp"

namespace falx::gpu {

// Its functions need the GPU to be current. Nodes and streams are the driver's handles.
struct driver_graph {
  virtual ~driver_graph() = default;
  virtual void *handle() const = 0;

  // These come first. `scratch` replaces a launch's own, unless it is null.
  virtual void *add(const graph_node &node, void *scratch, std::span<void *const> after) = 0;
  // For a launch that follows just that one, and may start as that ends.
  virtual void *add_behind_launch(const graph_node &node, void *scratch, void *launch) {
    return add(node, scratch, {&launch, 1});
  }

  // Whether its launches, like copies and fills, are stale once the driver has taken addresses back.
  virtual bool launches_name_memory() const { return false; }

  // It does nothing the second time.
  virtual void instantiate() = 0;
  virtual void launch(void *stream) = 0;
  // The launches so far keep what they had. Returns false if the node cannot change so.
  virtual bool update(void * /*added*/, const graph_node & /*before*/, const graph_node & /*node*/,
                      void * /*scratch*/) {
    return false;
  }
};

} // namespace falx::gpu
