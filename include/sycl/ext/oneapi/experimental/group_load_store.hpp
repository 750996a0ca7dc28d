// Loads and stores in which each work-item of a group has its share of a run of elements.
#pragma once

#include <sycl/ext/oneapi/properties.hpp>
#include <sycl/group_functions.hpp>
#include <sycl/span.hpp>
#include <sycl/vec.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::experimental {

enum class data_placement_enum { blocked, striped };
FALX_VALUE_PROPERTY(data_placement, data_placement_enum)
inline constexpr auto data_placement_blocked = data_placement<data_placement_enum::blocked>;
inline constexpr auto data_placement_striped = data_placement<data_placement_enum::striped>;

// These are promises. The code generator finds the same facts by itself.
FALX_FLAG_PROPERTY(contiguous_memory)
FALX_FLAG_PROPERTY(full_group)
FALX_VALUE_PROPERTY(alignment, int)

} // namespace ext::oneapi::experimental

namespace detail {

// Calls `visit(own index, index in the run)`. These are group functions, so they see and are seen by the
// accesses of the group's other work-items.
template <class Properties, class Group, class Visit>
void visit_share(Group items, std::size_t count, Visit visit) {
  using key = ext::oneapi::experimental::data_placement_key;
  bool is_striped = false;
  if constexpr (Properties::template has_property<key>())
    is_striped =
        Properties::template get_property<key>() == ext::oneapi::experimental::data_placement_striped;
  const std::size_t own = items.get_local_linear_id(), width = items.get_local_linear_range();
  group_barrier(items);
  for (std::size_t index = 0; index < count; ++index)
    visit(index, is_striped ? own + width * index : own * count + index);
  group_barrier(items);
}

} // namespace detail

namespace ext::oneapi::experimental {

#define FALX_FOR_GROUPS(...)                                                                                 \
  template <class Group, class Iterator, class T, __VA_ARGS__ = empty_properties_t,                          \
            FALX_REQUIRES(is_group_v<Group> && is_property_list_v<Properties>)>

FALX_FOR_GROUPS(class Properties) void group_load(Group items, Iterator in, T &out, Properties = {}) {
  sycl::detail::visit_share<Properties>(items, 1, [&](std::size_t, std::size_t from) { out = in[from]; });
}
FALX_FOR_GROUPS(int N, class Properties)
void group_load(Group items, Iterator in, vec<T, N> &out, Properties = {}) {
  sycl::detail::visit_share<Properties>(items, N,
                                        [&](std::size_t to, std::size_t from) { out[to] = in[from]; });
}
FALX_FOR_GROUPS(std::size_t N, class Properties)
void group_load(Group items, Iterator in, span<T, N> out, Properties = {}) {
  sycl::detail::visit_share<Properties>(items, out.size(),
                                        [&](std::size_t to, std::size_t from) { out[to] = in[from]; });
}

FALX_FOR_GROUPS(class Properties) void group_store(Group items, const T &in, Iterator out, Properties = {}) {
  sycl::detail::visit_share<Properties>(items, 1, [&](std::size_t, std::size_t to) { out[to] = in; });
}
FALX_FOR_GROUPS(int N, class Properties)
void group_store(Group items, const vec<T, N> &in, Iterator out, Properties = {}) {
  sycl::detail::visit_share<Properties>(items, N,
                                        [&](std::size_t from, std::size_t to) { out[to] = in[from]; });
}
FALX_FOR_GROUPS(std::size_t N, class Properties)
void group_store(Group items, const span<T, N> &in, Iterator out, Properties = {}) {
  sycl::detail::visit_share<Properties>(items, in.size(),
                                        [&](std::size_t from, std::size_t to) { out[to] = in[from]; });
}
#undef FALX_FOR_GROUPS

} // namespace ext::oneapi::experimental

FALX_END_NAMESPACE
