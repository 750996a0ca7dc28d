// Picks the device that a selector scores highest.
#pragma once

#include "api/device.hpp"

namespace falx::api {

// Throws if there is none.
runtime::device &default_device();

} // namespace falx::api
