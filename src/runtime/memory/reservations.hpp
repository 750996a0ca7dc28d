// Reserved virtual memory, and what is mapped in it. Any thread may use these.
#pragma once

#include "runtime/device.hpp"

namespace falx::runtime {

struct device_memory {
  device &owner;
  size_t bytes;
  std::unique_ptr<physical_memory> pages;
};

// Throws if the device has none.
virtual_memory &pages_of(device &owner);

std::shared_ptr<device_memory> make_device_memory(device &owner, size_t bytes);

void *reserve_addresses(device &owner, void *hint, size_t bytes, const void *context);
void free_addresses(void *start, size_t bytes, const void *context);

// These throw errc::invalid for a range that is not whole pages of one reservation, unmapped for the first
// and mapped for the others.
void map_memory(std::shared_ptr<device_memory> memory, void *start, size_t bytes, size_t offset,
                page_access access, const void *context);
void unmap_memory(const void *start, size_t bytes, const void *context);
void set_access(const void *start, size_t bytes, page_access access, const void *context);
page_access access_of(const void *start, size_t bytes, const void *context);

} // namespace falx::runtime
