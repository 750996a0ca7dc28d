#include "runtime/exit.hpp"

#include "device/error.hpp"
#include "os/at_exit.hpp"
#include "runtime/scheduler/buffers/buffer_storage.hpp"
#include "runtime/scheduler/host_threads.hpp"

namespace falx::runtime {

void settle_at_exit(device &opened) {
  const auto settle = [](void *argument) {
    device &closing = *static_cast<device *>(argument);
    if (closing.lost_in_fork()) return;
    finish_host_threads();
    const bool was_told = closing.has_failed();
    try {
      closing.drain();
      buffer_storage::rescue_from(closing);
    } catch (const error &problem) {
      if (!was_told) report(problem);
    }
  };
  os::at_exit(settle, &opened);
}

} // namespace falx::runtime
