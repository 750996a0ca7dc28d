#include "backends/level_zero/context.hpp"

namespace falx::level_zero {
namespace {

// Returns false if memory has run out.
template <class Function, class... Arguments>
bool has_room(const Function &function, Arguments... arguments) {
  const status result = function.unchecked(arguments...);
  if (result == status::out_of_device_memory || result == status::out_of_host_memory ||
      result == status::unsupported_size)
    return false;
  if (result != status::success) vendor::fail_call(function.name, result);
  return true;
}

} // namespace

void *context::handle() {
  std::call_once(opened_, [&] {
    const context_description plain{};
    if (!handle_) handle_ = result_of(driver.zeContextCreate, platform_, &plain);
  });
  return handle_;
}

void context::add_user(std::function<void()> finish) {
  const std::scoped_lock lock(mutex_);
  users_.push_back(std::move(finish));
}

void context::finish_all() {
  std::unique_lock lock(mutex_);
  const std::vector<std::function<void()>> users = users_;
  lock.unlock();
  for (const std::function<void()> &finish : users) finish();
}

void *context::allocate(memory_kind kind, size_t bytes, void *device, bool lifts_limit) {
  relaxed_limits any_size;
  device_allocation on_device{};
  host_allocation on_host{};
  if (lifts_limit) (kind == memory_kind::host ? on_host.start.next : on_device.start.next) = &any_size;
  void *memory = nullptr;
  if (kind == memory_kind::host)
    return has_room(driver.zeMemAllocHost, handle(), &on_host, bytes, allocation_alignment, &memory)
               ? memory
               : nullptr;
  if (kind == memory_kind::shared)
    return has_room(driver.zeMemAllocShared, handle(), &on_device, &on_host, bytes, allocation_alignment,
                    device, &memory)
               ? memory
               : nullptr;
  if (!has_room(driver.zeMemAllocDevice, handle(), &on_device, bytes, allocation_alignment, device, &memory))
    return nullptr;
  const auto give_back = [this](void *unused) { driver.zeMemFree.unchecked(handle_, unused); };
  std::unique_ptr<void, decltype(give_back)> block(memory, give_back);
  const std::scoped_lock lock(mutex_);
  for (const auto &[peer, owner] : peers_)
    if (owner == device && !has_room(driver.zeContextMakeMemoryResident, handle(), peer, memory, bytes))
      return nullptr;
  device_blocks_[memory] = {device, bytes};
  return block.release();
}

void context::free(void *memory) {
  const std::scoped_lock lock(mutex_);
  driver.zeMemFree.unless(status::uninitialized, handle(), memory);
  device_blocks_.erase(memory);
}

bool context::is_usm(const void *memory) {
  allocation_properties found{};
  driver.zeMemGetAllocProperties(handle(), memory, &found, nullptr);
  return found.kind != 0;
}

// A kernel's right to indirect access covers only its own device's memory. A peer's must be made resident.
bool context::set_peer_access(void *device, void *owner, bool enabled) {
  const std::scoped_lock lock(mutex_);
  if (!enabled) return peers_.erase({device, owner}) > 0;
  if (peers_.contains({device, owner})) return false;
  for (const auto &[memory, block] : device_blocks_)
    if (block.owner == owner) driver.zeContextMakeMemoryResident(handle(), device, memory, block.bytes);
  peers_.emplace(device, owner);
  return true;
}

} // namespace falx::level_zero
