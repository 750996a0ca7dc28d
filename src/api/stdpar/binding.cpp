#include "api/stdpar/binding.hpp"

#include "api/stdpar/shared_heap.hpp"
#include "api/stdpar/target.hpp"
#include "runtime/memory/usm.hpp"

#include <sys/uio.h>
#include <unistd.h>

namespace falx::api::stdpar {
namespace {

// The kernel may never follow the pointer, which can then be anything.
bool read_memory(std::byte *to, const std::byte *from, size_t bytes) {
  session::wait_to_access(from);
  if (session::is_on_stack(from, bytes) || (is_shared(from) && is_shared(from + bytes - 1))) {
    // Not memcpy, which a sanitizer would check.
    std::copy_n(static_cast<const volatile std::byte *>(from), bytes, to);
    return true;
  }
  if (const auto found = runtime::find_usm(from);
      found && found->kind == memory_kind::device && found->owner == chosen_target().device) {
    session::own().copy(to, from, bytes);
    session::wait();
    return true;
  }
  const iovec local{to, bytes}, remote{const_cast<std::byte *>(from), bytes};
  const int error_number = errno;
  const bool has_read = process_vm_readv(getpid(), &local, 1, &remote, 1, 0) == static_cast<ssize_t>(bytes);
  errno = error_number;
  return has_read;
}

std::string why_unreachable(const pointer_use &use, const void *pointer) {
  if (use.variable) return "it indexes or changes a global variable, which the device cannot reach";
  if (session::is_on_stack(pointer, 1))
    return "it indexes or changes a variable on the stack, which the device cannot reach";
  return "it uses memory that no file with -stdpar has allocated as shared" + why_not_shared();
}

bool contains(const runtime::usm_allocation &allocation, const void *address) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(allocation.start) <
         allocation.bytes;
}

} // namespace

binding bind(const kernel_plan &plan, const void *functor) {
  const target &on = chosen_target();
  binding bound{.block = std::vector<std::byte>(plan.block_bytes)};
  const auto refuse = [&](std::string why) { return binding{.refusal = std::move(why)}; };
  if (plan.flags & plan_flag::follows_pointers) {
    if (!on.is_host)
      return refuse(
          "it follows pointers that it finds in an array, which may lead out of the device's reach");
    bound.may_stay_running = false;
  }
  std::memcpy(bound.block.data(), functor, plan.functor_bytes);
  bool writes_anywhere = plan.flags & plan_flag::writes_through_them;
  std::vector<const void *> copied;
  for (const pointer_use &use : std::span(plan.pointers, plan.pointer_count)) {
    if (use.variable) std::memcpy(&bound.block[use.position], &use.variable, sizeof(void *));
    const std::byte *pointer = nullptr;
    std::memcpy(&pointer, &bound.block[use.position], sizeof pointer);
    if (!pointer) continue;
    if (use.copy_bytes > 0) {
      copied.push_back(pointer + use.copy_offset);
      if (!read_memory(&bound.block[use.copy_position], pointer + use.copy_offset, use.copy_bytes))
        return refuse("it has a pointer to memory that cannot be read");
    } else if (const auto found = runtime::find_usm(pointer);
               found && found->context == on.context.get() &&
               (found->owner == on.device || found->kind == memory_kind::host)) {
      bound.arrays.push_back({pointer, *found, use.writes});
      bound.may_stay_running &= found->kind == memory_kind::device ? !on.is_host : is_shared(pointer);
      // A pointer may have an offset that has led it out of its own block.
      if (is_shared(pointer))
        bound.heap_parts |= pointer == found->start && heap_part_of(pointer) == heap_part::large_blocks
                                ? heap_part::large_blocks
                                : heap_part::both;
      bound.needs_device |= found->kind == memory_kind::device && !on.is_host;
    } else if (on.is_host) {
      bound.may_stay_running = false;
      writes_anywhere |= use.writes;
    } else {
      return refuse(why_unreachable(use, pointer));
    }
  }
  // A copy would miss what an element has just written.
  const auto may_change = [&](const void *address) {
    return writes_anywhere || std::ranges::any_of(bound.arrays, [&](const bound_array &array) {
             return array.is_written && contains(array.allocation, address);
           });
  };
  if (std::ranges::any_of(copied, may_change))
    return refuse("it may change a value that it reads through a reference");
  return bound;
}

} // namespace falx::api::stdpar
