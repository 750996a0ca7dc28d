// A point in a queue's work that has a time, also where the queue does not profile.
#pragma once

#include <sycl/queue.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::experimental {

template <class Queue = queue> event submit_profiling_tag(sycl::detail::non_deduced<Queue> target) {
  return target.submit([](handler &group) {
    sycl::detail::check(sycl::detail::falx_group_tag(sycl::detail::group_of(&group)));
  });
}

} // namespace ext::oneapi::experimental

FALX_END_NAMESPACE
