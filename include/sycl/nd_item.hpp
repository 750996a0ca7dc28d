// A work-item of an nd_range kernel.
#pragma once

#include <sycl/nd_range.hpp>
#include <sycl/sub_group.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::experimental {
template <int Dimensions> class root_group;
} // namespace ext::oneapi::experimental

template <int Dimensions = 1> class nd_item : public detail::async_copies {
public:
  static constexpr int dimensions = Dimensions;

  nd_item() = delete;

  id<Dimensions> get_global_id() const noexcept { return id_without_offset() + get_offset(); }
  std::size_t get_global_id(int dimension) const noexcept {
    return __falx_global_id(detail::builtin_dimension<Dimensions>(dimension)) +
           __falx_global_offset(detail::builtin_dimension<Dimensions>(dimension));
  }
  std::size_t get_global_linear_id() const noexcept {
    return detail::linearize(id_without_offset(), get_global_range());
  }
  id<Dimensions> get_local_id() const noexcept { return FALX_FROM_BUILTIN(id<Dimensions>, __falx_local_id); }
  std::size_t get_local_id(int dimension) const noexcept {
    return __falx_local_id(detail::builtin_dimension<Dimensions>(dimension));
  }
  std::size_t get_local_linear_id() const noexcept { return __falx_local_linear_id(); }

  group<Dimensions> get_group() const noexcept { return detail::internals::make<group<Dimensions>>(nullptr); }
  sub_group get_sub_group() const noexcept { return detail::internals::make<sub_group>(nullptr); }
  std::size_t get_group(int dimension) const noexcept {
    return __falx_group_id(detail::builtin_dimension<Dimensions>(dimension));
  }
  std::size_t get_group_linear_id() const noexcept { return get_group().get_group_linear_id(); }

  range<Dimensions> get_group_range() const noexcept {
    return FALX_FROM_BUILTIN(range<Dimensions>, __falx_group_count);
  }
  std::size_t get_group_range(int dimension) const noexcept {
    return __falx_group_count(detail::builtin_dimension<Dimensions>(dimension));
  }
  range<Dimensions> get_global_range() const noexcept {
    return FALX_FROM_BUILTIN(range<Dimensions>, __falx_global_size);
  }
  std::size_t get_global_range(int dimension) const noexcept {
    return __falx_global_size(detail::builtin_dimension<Dimensions>(dimension));
  }
  range<Dimensions> get_local_range() const noexcept {
    return FALX_FROM_BUILTIN(range<Dimensions>, __falx_group_size);
  }
  std::size_t get_local_range(int dimension) const noexcept {
    return __falx_group_size(detail::builtin_dimension<Dimensions>(dimension));
  }
  id<Dimensions> get_offset() const noexcept {
    return FALX_FROM_BUILTIN(id<Dimensions>, __falx_global_offset);
  }
  nd_range<Dimensions> get_nd_range() const noexcept {
    return {get_global_range(), get_local_range(), get_offset()};
  }

  ext::oneapi::experimental::root_group<Dimensions> ext_oneapi_get_root_group() const {
    return detail::internals::make<ext::oneapi::experimental::root_group<Dimensions>>(*this);
  }

  // From SYCL 1.2.1. Both order local and global memory alike.
  void barrier(access::fence_space = access::fence_space::global_and_local) const { __falx_group_barrier(); }
  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space = access::fence_space::global_and_local) const {
    atomic_fence(memory_order::acq_rel, memory_scope::work_group);
  }

  friend bool operator==(const nd_item &, const nd_item &) noexcept { return true; }
  friend bool operator!=(const nd_item &, const nd_item &) noexcept { return false; }

private:
  friend detail::internals;
  explicit nd_item(std::nullptr_t) {}
  static id<Dimensions> id_without_offset() { return FALX_FROM_BUILTIN(id<Dimensions>, __falx_global_id); }
};

FALX_END_NAMESPACE
