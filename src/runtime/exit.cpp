#include "runtime/exit.hpp"

#include "device/error.hpp"
#include "runtime/memory/buffer_storage.hpp"

#include <cxxabi.h>

namespace falx::runtime {

void settle_at_exit(device &opened) {
  const auto settle = [](void *argument) {
    run_or_report([&] {
      device &closing = *static_cast<device *>(argument);
      closing.drain();
      buffer_storage::rescue_from(closing);
    });
  };
  abi::__cxa_atexit(settle, &opened, nullptr);
}

} // namespace falx::runtime
