// One access of a work-item, as an instrumented kernel describes it.
#pragma once

#include "device/error.hpp"
#include "runtime/check/checked_launch.hpp"

#include <falx/builtins.hpp>

namespace falx::check {

struct kernel_access {
  kernel_access(void *address, uint64_t bytes, uint32_t site_and_flags, uint64_t value = 0)
      : address(reinterpret_cast<uint64_t>(address)), bytes(bytes), site(site_and_flags >> flag_bits),
        flags(site_and_flags), value(value) {}

  uint64_t address;
  uint64_t bytes;
  uint32_t site;
  uint32_t flags;
  uint64_t value;

  atomic_scope given_scope() const {
    return static_cast<atomic_scope>(flags % (1U << flag_bits) >> scope_shift);
  }
  atomic_among scope() const {
    if (!(flags & atomic)) return nobody;
    if (given_scope() >= atomic_scope::device) return device;
    return given_scope() == atomic_scope::work_group ? work_group : sub_group;
  }

  [[gnu::always_inline]] void mark_in(const region &allowed) const {
    const uint64_t offset = address - allowed.begin;
    if (!allowed.used || offset >= allowed.bytes || bytes > allowed.bytes - offset) return;
    if (!(flags & atomic))
      allowed.used->mark(flags & writes ? use::write : use::read, offset, bytes);
    else if (flags & writes)
      allowed.used->mark(given_scope() == atomic_scope::system ? use::system_atomic : use::atomic, offset,
                         bytes);
  }

  std::string spell() const {
    return concat(flags & atomic ? "an atomic " : "a ", flags & writes ? "write" : "read", " of ", bytes,
                  bytes == 1 ? " byte" : " bytes");
  }
};

} // namespace falx::check
