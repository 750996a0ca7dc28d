// What launches of a kernel a queue can take, for kernel::ext_oneapi_get_info.
#pragma once

#include <sycl/id.hpp>
#include <sycl/kernel.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {

template <class Descriptor, class Result> struct kernel_launch_query {
  using return_type = Result;

  static Result ask(raw_handle kernel, raw_handle queue) {
    return reader<Result>::read(falx_kernel_query_launch(kernel, Descriptor::key, queue, 0, 0));
  }
  static Result ask(raw_handle kernel, raw_handle queue, std::size_t group_items, std::size_t local_bytes) {
    if (group_items == 0) raise(errc::invalid, "ext_oneapi_get_info: the work-group size is 0");
    return reader<Result>::read(
        falx_kernel_query_launch(kernel, Descriptor::key, queue, group_items, local_bytes));
  }
};

} // namespace detail

// clang-format off
#define FALX_LAUNCH_INFO(X) \
  X(max_work_group_size, std::size_t) X(max_num_work_groups, std::size_t) X(max_num_work_group_sync, std::size_t) \
  X(recommended_num_work_groups, std::size_t) X(max_sub_group_size, std::uint32_t) X(num_sub_groups, std::uint32_t)
// clang-format on

namespace ext::oneapi::experimental::info {

namespace kernel_queue_specific {
#define FALX_LAUNCH_DESCRIPTOR(name, Result)                                                                 \
  struct name : sycl::detail::kernel_launch_query<name, Result> {                                            \
    static constexpr const char *key = #name;                                                                \
  };
FALX_LAUNCH_INFO(FALX_LAUNCH_DESCRIPTOR)
#undef FALX_LAUNCH_DESCRIPTOR
template <int Dimensions>
struct max_work_item_sizes
    : sycl::detail::kernel_launch_query<max_work_item_sizes<Dimensions>, id<Dimensions>> {
  static constexpr const char *key = "max_work_item_sizes";
};
} // namespace kernel_queue_specific

// The specification has had them in both.
namespace kernel {
using namespace kernel_queue_specific;
} // namespace kernel

} // namespace ext::oneapi::experimental::info

FALX_END_NAMESPACE
