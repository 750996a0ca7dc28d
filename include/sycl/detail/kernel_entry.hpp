// The functions where kernels start. The compiler plugin moves them into the kernel image.
#pragma once

#include <sycl/detail/reduction_kernel.hpp>
#include <sycl/item.hpp>
#include <sycl/nd_item.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {

// Calls the kernel for each index that falls to this work-item.
template <int D, class Kernel, class... Reducers>
void visit_range(const Kernel &kernel, Reducers &...reducers) {
  auto visit = [&](id<D> index) {
    const auto offset = FALX_FROM_BUILTIN(id<D>, __falx_global_offset);
    const auto extent = FALX_FROM_BUILTIN(range<D>, __falx_global_size);
    constexpr bool with_offset = std::is_invocable_v<const Kernel &, item<D> &, Reducers &...>;
    auto point = internals::make<item<D, with_offset>>(index + offset, extent, offset);
    kernel(point, reducers...);
  };
  const auto body = [](void *context, std::uint64_t x, std::uint64_t y, std::uint64_t z) {
    (*static_cast<decltype(visit) *>(context))(from_fastest<id<D>>(x, y, z));
  };
  __falx_for_each_item(D, body, &visit);
}

template <int D, class Kernel, class... Reducers>
void visit_nd_item(const Kernel &kernel, Reducers &...reducers) {
  auto point = internals::make<nd_item<D>>(nullptr);
  kernel(point, reducers...);
}

template <class Name, class UserKernel, falx::launch_kind Kind, int D, class Functor>
FALX_ANNOTATE("falx.kernel")
void kernel_entry(const Functor &functor) {
  if constexpr (Kind == falx::launch_kind::single_task) {
    functor();
  } else if constexpr (!std::is_same_v<Functor, UserKernel>) {
    functor.run([](const UserKernel &kernel, auto &...reducers) {
      if constexpr (Kind == falx::launch_kind::range)
        visit_range<D>(kernel, reducers...);
      else if (FALX_FROM_BUILTIN(range<D>, __falx_global_size).size() != 0)
        visit_nd_item<D>(kernel, reducers...);
    });
  } else if constexpr (Kind == falx::launch_kind::range) {
    visit_range<D>(functor);
  } else {
    visit_nd_item<D>(functor);
  }
}

// A launch as the library sees it. Sizes are fastest dimension first.
struct kernel_call {
  const falx::kernel_handle *kernel;
  const void *functor;
  falx::launch_kind kind;
  int dimensions;
  std::size_t reduction_bytes;
  std::size_t global_size[3] = {1, 1, 1};
  std::size_t group_size[3] = {1, 1, 1};
  std::size_t global_offset[3] = {};
};

} // namespace detail

FALX_END_NAMESPACE
