#include "api/usm.hpp"

#include "runtime/memory/memory_pool.hpp"
#include "runtime/memory/usm.hpp"
#include "runtime/scheduler/stream_pool.hpp"

namespace falx::api {
namespace {

using sycl::usm::alloc;

static_assert(static_cast<int>(alloc::host) == static_cast<int>(memory_kind::host) &&
              static_cast<int>(alloc::device) == static_cast<int>(memory_kind::device) &&
              static_cast<int>(alloc::shared) == static_cast<int>(memory_kind::shared));

std::optional<runtime::usm_allocation> find_in(raw_handle context, const void *memory) {
  const auto allocation = runtime::find_usm(memory);
  return allocation && allocation->context == context.state ? allocation : std::nullopt;
}

} // namespace

runtime::device &place_for(alloc kind, raw_handle device, const context_state &owner) {
  runtime::device &place = kind == alloc::host ? *owner.devices.front() : owner.own(device_in(device));
  if (!owner.contains(place))
    fail(error_kind::invalid, "the allocation is for ", place.label(), ", which is not in its context.");
  if (!place.usable())
    fail(error_kind::feature_not_supported, place.label(), " has no USM, as ", place.unusable_reason(), ".");
  return place;
}

extern "C" {

status falx_usm_check(alloc kind, raw_handle device, raw_handle context) {
  return catching([&] { place_for(kind, device, state_of<context_state>(context)); });
}

reply falx_usm_allocate(alloc kind, size_t alignment, size_t count, size_t element_size, raw_handle device,
                        raw_handle context) {
  return guarded([&] {
    runtime::device &place = place_for(kind, device, state_of<context_state>(context));
    size_t bytes = 0;
    if (kind == alloc::unknown || __builtin_mul_overflow(count, element_size, &bytes)) return reply{};
    void *memory = allocate_usm(static_cast<memory_kind>(kind), bytes, alignment, place, context.state);
    if (memory && runtime::active_inspector) runtime::active_inspector->hand_over(memory);
    return reply_with_address(memory);
  });
}

status falx_usm_free(void *memory, raw_handle context) {
  return guarded([&] {
    const auto pool = runtime::memory_pool::pool_of(memory);
    if (!pool || pool->context() != context.state) return runtime::free_usm(memory, context.state);
    drain(pool->owner());
    pool->free(memory, nullptr);
  });
}

alloc falx_usm_kind(const void *memory, raw_handle context) noexcept {
  const auto allocation = find_in(context, memory);
  return allocation ? static_cast<alloc>(allocation->kind) : alloc::unknown;
}

reply falx_usm_device(const void *memory, raw_handle context) {
  return catching([&] {
    const auto allocation = find_in(context, memory);
    if (!allocation)
      fail(error_kind::invalid, "get_pointer_device was given ", memory,
           ", which is not in a USM allocation of this context.");
    return reply_with(handle_of(*allocation->owner));
  });
}

status falx_usm_expect_result(const void *memory) {
  return guarded([&] { runtime::expect_reduction_result(memory); });
}
}

} // namespace falx::api
