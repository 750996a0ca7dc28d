#include "backends/cuda/peers.hpp"

#include "device/error.hpp"

#include <map>
#include <utility>

namespace falx::cuda {
namespace {

struct link {
  bool for_kernels = false;
  bool for_copies = false;
  bool tried_for_copies = false;
};

struct link_table {
  std::mutex mutex;
  std::map<std::pair<const context *, const context *>, link> links;
};

link_table &table() {
  static auto &instance = *new link_table;
  return instance;
}

CUresult enable(context &own, context &peer) {
  peer.enter();
  own.enter();
  const CUresult result = driver.cuCtxEnablePeerAccess.unchecked(peer.handle(), 0);
  return result == CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED ? CUDA_SUCCESS : result;
}

void enable_for_copies(context &own, context &peer) {
  const std::scoped_lock lock(table().mutex);
  link &state = table().links[{&own, &peer}];
  if (std::exchange(state.tried_for_copies, true) || !can_access(own, peer, false)) return;
  const CUresult result = enable(own, peer);
  state.for_copies = result == CUDA_SUCCESS;
  if (!state.for_copies && result != CUDA_ERROR_TOO_MANY_PEERS)
    fail_call(driver.cuCtxEnablePeerAccess.name, result);
}

// Null unless the pointer is to a GPU's own memory.
context *owner_of(const void *memory) {
  CUcontext handle = nullptr;
  unsigned type = 0;
  unsigned managed = 0;
  CUpointer_attribute attributes[] = {CU_POINTER_ATTRIBUTE_IS_MANAGED, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                      CU_POINTER_ATTRIBUTE_CONTEXT};
  void *answers[] = {&managed, &type, static_cast<void *>(&handle)};
  driver.cuPointerGetAttributes(std::size(attributes), attributes, answers, device_pointer(memory));
  return type == CU_MEMORYTYPE_DEVICE && !managed ? context::find(handle) : nullptr;
}

} // namespace

bool can_access(const context &own, const context &peer, bool with_atomics) {
  int answer = 0;
  driver.cuDeviceCanAccessPeer(&answer, own.device(), peer.device());
  if (answer && with_atomics)
    driver.cuDeviceGetP2PAttribute(&answer, CU_DEVICE_P2P_ATTRIBUTE_NATIVE_ATOMIC_SUPPORTED, own.device(),
                                   peer.device());
  return answer != 0;
}

void set_peer_access(context &own, context &peer, bool enabled) {
  const std::scoped_lock lock(table().mutex);
  link &state = table().links[{&own, &peer}];
  if (enabled == state.for_kernels)
    fail(error_kind::invalid, "peer access is ", enabled ? "enabled already" : "not enabled");
  if (enabled) {
    if (const CUresult result = enable(own, peer); result != CUDA_SUCCESS)
      fail_call(driver.cuCtxEnablePeerAccess.name, result);
  } else if (!state.for_copies) {
    own.enter();
    driver.cuCtxDisablePeerAccess(peer.handle());
  }
  state.for_kernels = enabled;
}

bool copy_between_gpus(void *to, const void *from, size_t bytes, context &issuer, CUstream stream) {
  if (context::open_count() < 2) return false;
  context *target = owner_of(to);
  context *source = owner_of(from);
  if (!target || !source || target == source) return false;
  enable_for_copies(*target, *source);
  enable_for_copies(*source, *target);
  issuer.enter();
  driver.cuMemcpyPeerAsync(device_pointer(to), target->handle(), device_pointer(from), source->handle(),
                           bytes, stream);
  return true;
}

} // namespace falx::cuda
