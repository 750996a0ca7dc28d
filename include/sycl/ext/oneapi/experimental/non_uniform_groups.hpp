// Groups that are parts of a sub-group, for collectives in divergent code.
#pragma once

#include <sycl/detail/lane_subset.hpp>
#include <sycl/ext/oneapi/experimental/root_group.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::experimental {

#define FALX_LANE_SUBSET(name, size)                                                                         \
  class name : public sycl::detail::lane_subset<size> {                                                      \
    friend sycl::detail::internals;                                                                          \
    name(std::uint64_t members, std::uint32_t id, std::uint32_t count)                                       \
        : sycl::detail::lane_subset<size>(members, id, count) {}                                             \
  }
template <class Parent> FALX_LANE_SUBSET(fragment, 0);
template <std::size_t Size, class Parent> FALX_LANE_SUBSET(chunk, Size);
template <class Parent> FALX_LANE_SUBSET(tangle, 0);
#undef FALX_LANE_SUBSET

template <class T> struct is_fixed_topology_group : std::is_same<T, sycl::sub_group> {};
template <int D> struct is_fixed_topology_group<group<D>> : std::true_type {};
template <int D> struct is_fixed_topology_group<root_group<D>> : std::true_type {};
template <class T> inline constexpr bool is_fixed_topology_group_v = is_fixed_topology_group<T>::value;
template <class T> struct is_user_constructed_group : std::false_type {};
template <class Parent> struct is_user_constructed_group<fragment<Parent>> : std::true_type {};
template <std::size_t Size, class Parent>
struct is_user_constructed_group<chunk<Size, Parent>> : std::true_type {};
template <class Parent> struct is_user_constructed_group<tangle<Parent>> : std::true_type {};
template <class T> inline constexpr bool is_user_constructed_group_v = is_user_constructed_group<T>::value;

} // namespace ext::oneapi::experimental

template <class Parent> struct is_group<ext::oneapi::experimental::fragment<Parent>> : std::true_type {};
template <std::size_t Size, class Parent>
struct is_group<ext::oneapi::experimental::chunk<Size, Parent>> : std::true_type {};
template <class Parent> struct is_group<ext::oneapi::experimental::tangle<Parent>> : std::true_type {};

namespace ext::oneapi::experimental {

// The fragment in which the predicate is true has the id 1.
template <class Parent, FALX_REQUIRES(Parent::fence_scope == memory_scope::sub_group)>
fragment<Parent> binary_partition(Parent parent, bool predicate) {
  std::uint64_t all = 0, ayes = 0;
  if constexpr (std::is_same_v<Parent, sycl::sub_group>) {
    all = ~std::uint64_t{} >> (64 - parent.get_local_linear_range());
    ayes = __falx_ballot(predicate);
  } else {
    all = sycl::detail::members_of(parent);
    ayes = __falx_ballot_among(all, predicate);
  }
  return sycl::detail::internals::make<fragment<Parent>>(predicate ? ayes : all & ~ayes, predicate, 2);
}

template <std::size_t Size, class Parent, FALX_REQUIRES(Parent::fence_scope == memory_scope::sub_group)>
chunk<Size, Parent> chunked_partition(Parent parent) {
  static_assert(Size > 0 && Size <= 64 && (Size & (Size - 1)) == 0, "the size of a chunk is a power of two");
  const std::uint32_t first = __falx_local_linear_id() % __falx_sub_group_capacity() & -Size;
  return sycl::detail::internals::make<chunk<Size, Parent>>(~std::uint64_t{} >> (64 - Size) << first,
                                                            parent.get_local_linear_id() / Size,
                                                            parent.get_local_linear_range() / Size);
}

template <class Parent, FALX_REQUIRES(std::is_same_v<Parent, sycl::sub_group>)>
tangle<Parent> entangle(Parent) {
  sycl::detail::require_aspect<aspect::ext_oneapi_tangle>();
  return sycl::detail::internals::make<tangle<Parent>>(__falx_active_lanes(), 0, 1);
}

namespace this_work_item {
template <class Parent = sycl::sub_group> fragment<Parent> get_opportunistic_group() {
  return sycl::detail::internals::make<fragment<Parent>>(__falx_active_lanes(), 0, 1);
}
} // namespace this_work_item

// The earlier names.
template <class Parent> using ballot_group = fragment<Parent>;
template <std::size_t Size, class Parent> using fixed_size_group = chunk<Size, Parent>;
template <class Parent> using tangle_group = tangle<Parent>;
using opportunistic_group = fragment<sycl::sub_group>;

template <class Parent> ballot_group<Parent> get_ballot_group(Parent parent, bool predicate) {
  return experimental::binary_partition(parent, predicate);
}
template <std::size_t Size, class Parent> fixed_size_group<Size, Parent> get_fixed_size_group(Parent parent) {
  return experimental::chunked_partition<Size>(parent);
}
template <class Parent> tangle_group<Parent> get_tangle_group(Parent parent) {
  return experimental::entangle(parent);
}
namespace this_kernel {
using this_work_item::get_opportunistic_group;
} // namespace this_kernel

} // namespace ext::oneapi::experimental

FALX_END_NAMESPACE
