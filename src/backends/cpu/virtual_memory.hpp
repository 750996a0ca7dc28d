// Virtual memory on the CPU, from the operating system's.
#pragma once

#include "device/virtual_memory.hpp"

namespace falx::cpu {

virtual_memory &host_pages();

} // namespace falx::cpu
