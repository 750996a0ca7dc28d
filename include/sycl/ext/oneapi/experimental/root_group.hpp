// All the work-items of an nd_range, as a group with a barrier.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/ext/oneapi/experimental/forward_progress.hpp>
#include <sycl/khr/work_item_queries.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::experimental {

FALX_FLAG_PROPERTY(use_root_sync)

template <int Dimensions> class root_group {
  template <execution_scope Scope>
  static constexpr int dimensions_of = Scope == execution_scope::sub_group ? 1 : Dimensions;

public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::device;

  id_type get_group_id() const { return {}; }
  id_type get_local_id() const { return item_.get_global_id(); }
  range_type get_group_range() const { return get_local_range() / get_local_range(); }
  range_type get_local_range() const { return item_.get_global_range(); }
  range_type get_max_local_range() const { return get_local_range(); }
  std::size_t get_group_linear_id() const { return 0; }
  std::size_t get_local_linear_id() const { return item_.get_global_linear_id(); }
  std::size_t get_group_linear_range() const { return 1; }
  std::size_t get_local_linear_range() const { return get_local_range().size(); }
  bool leader() const { return get_local_linear_id() == 0; }

  template <execution_scope Scope> id<dimensions_of<Scope>> get_id() const {
    static_assert(Scope != execution_scope::root_group);
    if constexpr (Scope == execution_scope::work_item)
      return get_local_id();
    else if constexpr (Scope == execution_scope::work_group)
      return item_.get_group().get_group_id();
    else
      return item_.get_group_linear_id() * item_.get_sub_group().get_group_linear_range() +
             item_.get_sub_group().get_group_linear_id();
  }
  template <execution_scope Scope> range<dimensions_of<Scope>> get_range() const {
    static_assert(Scope != execution_scope::root_group);
    if constexpr (Scope == execution_scope::work_item)
      return get_local_range();
    else if constexpr (Scope == execution_scope::work_group)
      return item_.get_group_range();
    else
      return item_.get_group_range().size() * item_.get_sub_group().get_group_linear_range();
  }
  template <execution_scope Scope> std::size_t get_linear_id() const {
    return sycl::detail::linearize(get_id<Scope>(), get_range<Scope>());
  }
  template <execution_scope Scope> std::size_t get_linear_range() const { return get_range<Scope>().size(); }

private:
  friend sycl::detail::internals;
  explicit root_group(const nd_item<Dimensions> &item) : item_(item) {}

  nd_item<Dimensions> item_;
};

namespace this_work_item {
template <int Dimensions> root_group<Dimensions> get_root_group() {
  return khr::this_nd_item<Dimensions>().ext_oneapi_get_root_group();
}
} // namespace this_work_item
namespace this_kernel {
using this_work_item::get_root_group;
} // namespace this_kernel

} // namespace ext::oneapi::experimental

template <> struct detail::kernel_property<ext::oneapi::experimental::use_root_sync_key::value_t> {
  FALX_MARK_PROPERTY(progress, falx::attribute_value{1, {falx::progress::of_work_groups}})
};

// The leader of each work-group signs in, and the last one lets all go on.
template <int Dimensions>
void group_barrier(ext::oneapi::experimental::root_group<Dimensions>,
                   memory_scope fence_scope = memory_scope::device) {
  using counter = atomic_ref<std::enable_if_t<Dimensions != 0, std::uint32_t>, memory_order::acq_rel,
                             memory_scope::device>;
  // A kernel that lacks the property gets it here.
  detail::kernel_property<ext::oneapi::experimental::use_root_sync_key::value_t>::mark();
  const nd_item<Dimensions> item = khr::this_nd_item<Dimensions>();
  const memory_scope scope = fence_scope > memory_scope::device ? fence_scope : memory_scope::device;
  atomic_fence(memory_order::release, scope);
  __falx_group_barrier();
  if (const std::size_t groups = item.get_group_range().size();
      groups > 1 && item.get_local_linear_id() == 0) {
    auto &shared = *static_cast<falx::reduction_scratch *>(__falx_reduction_scratch());
    const counter waiting(shared.groups_waiting), passed(shared.barriers_passed);
    const std::uint32_t before = passed.load();
    if (waiting.fetch_add(1) + 1 == groups) {
      waiting.store(0);
      passed.fetch_add(1);
    }
    while (passed.load() == before) {
    }
  }
  __falx_group_barrier();
  atomic_fence(memory_order::acquire, scope);
}

FALX_END_NAMESPACE
