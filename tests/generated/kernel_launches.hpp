// The launches of random kernels: a range or an nd_range, with or without a reduction. Generated files
// include this alone.
#pragma once

#include "generated/kernel_library.hpp"

// The driver and main.cpp find this name in the trace.
template <int Number> class random_kernel;

namespace generated {

// A launch of one dimension has one row.
template <int D> sycl::range<D> extent(sycl::range<2> size) {
  if constexpr (D == 1)
    return size[1];
  else
    return size;
}

template <int D, bool Grouped> auto space_of(const launch_shape &shape) {
  if constexpr (Grouped)
    return sycl::nd_range<D>(extent<D>(shape.groups * shape.size), extent<D>(shape.size));
  else
    return extent<D>(shape.size);
}

template <int D> place place_of(sycl::item<D> item, std::nullptr_t) {
  return {item[D - 1], D == 1 ? 0 : item[0], u32(item.get_linear_id())};
}

template <int D> place place_of(sycl::nd_item<D> item, const sycl::local_accessor<u32> &tile) {
  return {item.get_local_id(D - 1),
          D == 1 ? 0 : item.get_local_id(0),
          u32(item.get_global_linear_id()),
          u32(item.get_local_linear_id()),
          u32(item.get_group_linear_id()),
          item.get_sub_group().get_local_linear_id(),
          item.get_sub_group().get_local_linear_range(),
          &tile[0]};
}

template <bool Grouped> auto tile_for(sycl::handler &group, const launch_shape &shape) {
  if constexpr (Grouped)
    return sycl::local_accessor<u32>(shape.size.size(), group);
  else
    return nullptr;
}

template <int Number, kernel_body Body, int D, bool Grouped, reduction_into Target>
[[clang::optnone]] void submit(sycl::handler &group, const launch_shape &shape, const arguments &given,
                               [[maybe_unused]] reduction_memory &memory) {
  using name = random_kernel<Number>;
  using item = std::conditional_t<Grouped, sycl::nd_item<D>, sycl::item<D>>;
  const auto space = space_of<D, Grouped>(shape);
  const auto tile = tile_for<Grouped>(group, shape);
  if constexpr (Target == reduction_into::nothing) {
    group.parallel_for<name>(space, [=](item own) { Body(place_of(own, tile), given); });
  } else if constexpr (Target == reduction_into::usm) {
    group.parallel_for<name>(space, sycl::reduction(memory.total, sycl::plus<>()),
                             [=](item own, auto &sum) { sum += Body(place_of(own, tile), given); });
  } else {
    const sycl::accessor extra(memory.extra_terms, group);
    group.parallel_for<name>(space, sycl::reduction(memory.total_buffer, group, sycl::plus<>()),
                             [=](item own, auto &sum) {
                               const place at = place_of(own, tile);
                               sum += Body(at, given);
                               sum += extra[at.id];
                             });
  }
}

} // namespace generated
