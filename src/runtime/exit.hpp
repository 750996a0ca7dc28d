// Drivers shut down during exit, before the destructors of static objects that were made earlier than they
// were.
#pragma once

#include "runtime/device.hpp"

namespace falx::runtime {

// Call it once the device is open. Before its driver shuts down, its work is finished and the buffer data
// that is still to be written back is brought to the host.
void settle_at_exit(device &opened);

} // namespace falx::runtime
