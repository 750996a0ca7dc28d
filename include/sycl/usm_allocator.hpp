// A standard allocator over host or shared USM.
#pragma once

#include <sycl/usm.hpp>

FALX_BEGIN_NAMESPACE

template <class T, usm::alloc Kind, std::size_t Alignment = 0> class usm_allocator {
  static_assert(Kind == usm::alloc::host || Kind == usm::alloc::shared,
                "containers need memory that the host can use");

public:
  using value_type = T;
  using propagate_on_container_copy_assignment = std::true_type;
  using propagate_on_container_move_assignment = std::true_type;
  using propagate_on_container_swap = std::true_type;
  template <class U> struct rebind {
    using other = usm_allocator<U, Kind, Alignment>;
  };

  usm_allocator(const context &owner, const device &target, const property_list & = {})
      : context_(owner), device_(target) {
    detail::check(
        detail::falx_usm_check(Kind, detail::internals::state(target), detail::internals::state(owner)));
  }
  usm_allocator(const queue &target, const property_list & = {})
      : usm_allocator(target.get_context(), target.get_device()) {}
  template <class U>
  usm_allocator(const usm_allocator<U, Kind, Alignment> &other) noexcept
      : usm_allocator(other.context_, other.device_) {}
  // No move: containers go on using an allocator that they have moved from.
  usm_allocator(const usm_allocator &) = default;
  usm_allocator &operator=(const usm_allocator &) = default;

  T *allocate(std::size_t count) {
    T *memory = sycl::aligned_alloc<T>(Alignment, count, device_, context_, Kind);
    if (!memory && count != 0)
      detail::raise(errc::memory_allocation, "usm_allocator: there is not enough memory.");
    return memory;
  }
  void deallocate(T *memory, std::size_t) { sycl::free(memory, context_); }

  template <class U, usm::alloc K, std::size_t A> bool operator==(const usm_allocator<U, K, A> &other) const {
    return K == Kind && A == Alignment && context_ == other.context_ && device_ == other.device_;
  }
  template <class U, usm::alloc K, std::size_t A> bool operator!=(const usm_allocator<U, K, A> &other) const {
    return !(*this == other);
  }

private:
  template <class, usm::alloc, std::size_t> friend class usm_allocator;

  context context_;
  device device_;
};

FALX_END_NAMESPACE
