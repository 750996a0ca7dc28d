#include "backends/level_zero/free_memory.hpp"

#include "backends/level_zero/driver.hpp"
#include "device/error.hpp"
#include "os/file.hpp"

namespace falx::level_zero {
namespace {

struct managed_device {
  void *handle = nullptr;
  uint8_t is_tile = false;
  uint32_t tile = 0;
};

// With the variable, a device's handle serves both interfaces, and zesInit must not be called. Older drivers
// have only that way.
managed_device find_in_sysman(void *device, const device_properties &general) {
  if (os::environment("ZES_ENABLE_SYSMAN") == "1")
    return {device, (general.flags & device_properties::subdevice) != 0, general.subdevice_id};
  if (!driver.zesInit.address || !driver.zesDriverGet.address || !driver.zesDriverGetDeviceByUuidExp.address)
    return {};
  driver.zesInit(0);
  for (void *each : list_of<void *>(driver.zesDriverGet))
    if (managed_device found;
        driver.zesDriverGetDeviceByUuidExp.unchecked(each, general.id, &found.handle, &found.is_tile,
                                                     &found.tile) == status::success)
      return found;
  return {};
}

uint64_t free_bytes_in(const std::vector<void *> &modules) {
  uint64_t bytes = 0;
  for (void *each : modules) bytes += result_of<memory_state>(driver.zesMemoryGetState, each).free_bytes;
  return bytes;
}

} // namespace

std::function<uint64_t()> free_memory_query(void *device, const device_properties &general) try {
  const managed_device managed = find_in_sysman(device, general);
  if (!managed.handle) return nullptr;
  std::vector<void *> modules = list_of<void *>(driver.zesDeviceEnumMemoryModules, managed.handle);
  std::erase_if(modules, [&](void *each) {
    return managed.is_tile &&
           result_of<memory_module>(driver.zesMemoryGetProperties, each).tile != managed.tile;
  });
  if (modules.empty()) return nullptr;
  free_bytes_in(modules); // the user may lack the permission
  return [modules] { return free_bytes_in(modules); };
} catch (const error &) {
  return nullptr;
}

} // namespace falx::level_zero
