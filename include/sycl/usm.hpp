// Unified shared memory: allocation and pointer queries.
#pragma once

#include <sycl/queue.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {
inline device first_device_of(const context &owner) {
  return internals::make<device>(counted(falx_context_first_device(internals::state(owner))));
}
} // namespace detail

// Without a type, a count is in bytes. All return null when the memory cannot be had.
template <class T = void>
T *aligned_alloc(std::size_t alignment, std::size_t count, const device &target, const context &owner,
                 usm::alloc kind, const property_list & = {}) {
  using element = std::conditional_t<std::is_void_v<T>, char, T>;
  if (alignment < alignof(element) && (alignment & (alignment - 1)) == 0) alignment = alignof(element);
  return static_cast<T *>(detail::checked(detail::falx_usm_allocate(kind, alignment, count, sizeof(element),
                                                                    detail::internals::state(target),
                                                                    detail::internals::state(owner)))
                              .data);
}
template <class T = void>
T *aligned_alloc(std::size_t alignment, std::size_t count, const queue &target, usm::alloc kind,
                 const property_list & = {}) {
  return sycl::aligned_alloc<T>(alignment, count, target.get_device(), target.get_context(), kind);
}
template <class T = void>
T *malloc(std::size_t count, const device &target, const context &owner, usm::alloc kind,
          const property_list & = {}) {
  return sycl::aligned_alloc<T>(0, count, target, owner, kind);
}
template <class T = void>
T *malloc(std::size_t count, const queue &target, usm::alloc kind, const property_list & = {}) {
  return sycl::aligned_alloc<T>(0, count, target, kind);
}

#define FALX_ALLOCATE_FOR(kind, arguments, ...)                                                              \
  template <class T = void>                                                                                  \
  T *aligned_alloc_##kind(std::size_t alignment, std::size_t count, __VA_ARGS__,                             \
                          const property_list & = {}) {                                                      \
    return sycl::aligned_alloc<T>(alignment, count, FALX_UNWRAP arguments, usm::alloc::kind);                \
  }                                                                                                          \
  template <class T = void> T *malloc_##kind(std::size_t count, __VA_ARGS__, const property_list & = {}) {   \
    return sycl::aligned_alloc<T>(0, count, FALX_UNWRAP arguments, usm::alloc::kind);                        \
  }
FALX_ALLOCATE_FOR(device, (target), const queue &target)
FALX_ALLOCATE_FOR(shared, (target), const queue &target)
FALX_ALLOCATE_FOR(host, (target), const queue &target)
FALX_ALLOCATE_FOR(device, (target, owner), const device &target, const context &owner)
FALX_ALLOCATE_FOR(shared, (target, owner), const device &target, const context &owner)
FALX_ALLOCATE_FOR(host, (detail::first_device_of(owner), owner), const context &owner)
#undef FALX_ALLOCATE_FOR

inline void free(void *memory, const context &owner) {
  if (memory) detail::check(detail::falx_usm_free(memory, detail::internals::state(owner)));
}
inline void free(void *memory, const queue &owner) { free(memory, owner.get_context()); }

inline usm::alloc get_pointer_type(const void *memory, const context &owner) {
  return detail::falx_usm_kind(memory, detail::internals::state(owner));
}
inline device get_pointer_device(const void *memory, const context &owner) {
  return detail::internals::make<device>(
      detail::object_in(detail::falx_usm_device(memory, detail::internals::state(owner))));
}

FALX_END_NAMESPACE
