// Direct access between GPUs.
#pragma once

#include "backends/cuda/context.hpp"

namespace falx::cuda {

bool can_access(const context &own, const context &peer, bool with_atomics);

// For kernels. Access that copies rely on stays on.
void set_peer_access(context &own, context &peer, bool enabled);

// Returns false unless both pointers are device memory, of different GPUs. The copy goes peer to peer if the
// hardware can, and the driver stages it through the host if not.
bool copy_between_gpus(void *to, const void *from, size_t bytes, context &issuer, CUstream stream);

} // namespace falx::cuda
