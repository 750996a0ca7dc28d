// The sub-group of the running work-item.
#pragma once

#include <sycl/access.hpp>
#include <sycl/group.hpp>

#include <cstdint>

FALX_BEGIN_NAMESPACE

class sub_group {
public:
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  id_type get_group_id() const noexcept { return get_group_linear_id(); }
  id_type get_local_id() const noexcept { return get_local_linear_id(); }
  range_type get_local_range() const noexcept { return get_local_linear_range(); }
  range_type get_group_range() const noexcept { return get_group_linear_range(); }
  range_type get_max_local_range() const noexcept { return capacity(); }

  linear_id_type get_group_linear_id() const noexcept { return __falx_local_linear_id() / capacity(); }
  linear_id_type get_local_linear_id() const noexcept { return __falx_local_linear_id() % capacity(); }
  linear_id_type get_group_linear_range() const noexcept {
    return (detail::work_group_size() - 1) / capacity() + 1;
  }
  linear_id_type get_local_linear_range() const noexcept {
    const linear_id_type remainder = detail::work_group_size() % capacity();
    return remainder != 0 && get_group_linear_id() + 1 == get_group_linear_range() ? remainder : capacity();
  }
  bool leader() const noexcept { return get_local_linear_id() == 0; }
  // DPC++ still has it.
  void barrier(access::fence_space = access::fence_space::global_and_local) const {
    __falx_sub_group_barrier();
  }

  friend bool operator==(const sub_group &, const sub_group &) noexcept { return true; }
  friend bool operator!=(const sub_group &, const sub_group &) noexcept { return false; }

protected:
  // For the classes that programs for DPC++ derive.
  sub_group() = default;

private:
  friend detail::internals;
  explicit sub_group(std::nullptr_t) {}
  static linear_id_type capacity() { return __falx_sub_group_capacity(); }
};

template <> struct detail::is_sub_group<sub_group> : std::true_type {};

FALX_END_NAMESPACE
