// Refuses a kernel that cannot be called, with one error and not with those of each header on the way.
#pragma once

#include <sycl/detail/config.hpp>

#include <type_traits>

FALX_BEGIN_NAMESPACE

namespace detail {

// `Launch` is void, the index space, or the group of a parallel_for_work_item. It would pass `Arguments`.
template <class Kernel, class Launch, class... Arguments>
FALX_ANNOTATE("falx.refuses_kernel")
void refuse_kernel() {
  // The compiler plugin, which brings this attribute, says more, and at the program's line. Editors lack it.
#if !__has_cpp_attribute(sycl::device_has)
  static_assert(
      !std::is_same_v<Kernel, Kernel>,
      "a kernel is a lambda that is not mutable, or an object with a const operator(). It takes an "
      "item or id for a range, or an nd_item for an nd_range, and then a reference to each reducer");
#endif
}

} // namespace detail

FALX_END_NAMESPACE
