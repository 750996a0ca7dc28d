// The functions where kernels start. The compiler plugin moves them into the kernel image.
#pragma once

#include <sycl/detail/property_lists.hpp>
#include <sycl/detail/reduction_kernel.hpp>
#include <sycl/detail/refusal.hpp>
#include <sycl/item.hpp>
#include <sycl/kernel_attributes.hpp>
#include <sycl/kernel_id.hpp>
#include <sycl/nd_item.hpp>
#include <sycl/specialization_constant.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {

// The plugin knows a kernel function, whose attributes count, as what this calls.
template <class Kernel, class... Arguments>
FALX_ANNOTATE("falx.calls_kernel")
void call_kernel(const Kernel &kernel, Arguments &&...arguments) {
  if constexpr (std::is_invocable_v<const Kernel &, Arguments...>)
    kernel(static_cast<Arguments &&>(arguments)...);
  else
    kernel(static_cast<Arguments &&>(arguments)..., internals::make<kernel_handler>(nullptr));
}

template <class Kernel, class... Arguments>
inline constexpr bool takes =
    std::disjunction_v<std::is_invocable<const Kernel &, Arguments...>,
                       std::is_invocable<const Kernel &, Arguments..., kernel_handler>>;

// Stands for an argument before the kernel that is no reduction.
struct no_reducer;
template <class Variable, class = void> struct reducer_of {
  using type = no_reducer;
};
template <class Variable> struct reducer_of<Variable, std::void_t<typename Variable::reducer_type>> {
  using type = typename Variable::reducer_type;
};

// The last of a launch's arguments is its kernel, and those before it give its reducers.
template <falx::launch_kind Kind, int D, class Reducers, class... Arguments> struct signature;
template <falx::launch_kind Kind, int D, class... Reducers, class First, class Second, class... Rest>
struct signature<Kind, D, void(Reducers...), First, Second, Rest...>
    : signature<Kind, D, void(Reducers..., typename reducer_of<First>::type &), Second, Rest...> {};
template <falx::launch_kind Kind, int D, class... Reducers, class Kernel>
struct signature<Kind, D, void(Reducers...), Kernel> {
  static constexpr bool is_valid() {
    if constexpr (!std::is_class_v<Kernel> || (std::is_same_v<Reducers, no_reducer &> || ...))
      return false;
    else if constexpr (Kind == falx::launch_kind::single_task)
      return takes<Kernel>;
    else if constexpr (Kind == falx::launch_kind::hierarchical)
      return takes<Kernel, group<D> &>;
    else if constexpr (Kind == falx::launch_kind::nd_range)
      return takes<Kernel, nd_item<D> &, Reducers...>;
    else if constexpr (takes<Kernel, item<D> &, Reducers...>)
      return true;
    else
      return takes<Kernel, item<D, false> &, Reducers...>;
  }

  static void refuse() {
    if constexpr (Kind == falx::launch_kind::single_task)
      refuse_kernel<Kernel, void>();
    else if constexpr (Kind == falx::launch_kind::hierarchical)
      refuse_kernel<Kernel, range<D>, group<D>>();
    else if constexpr (Kind == falx::launch_kind::nd_range)
      refuse_kernel<Kernel, nd_range<D>, nd_item<D>, Reducers...>();
    else
      refuse_kernel<Kernel, range<D>, item<D>, Reducers...>();
  }
};

// Calls the kernel for each index that falls to this work-item.
template <int D, class Kernel, class... Reducers>
void visit_range(const Kernel &kernel, Reducers &...reducers) {
  auto visit = [&](id<D> index) {
    const auto offset = FALX_FROM_BUILTIN(id<D>, __falx_global_offset);
    const auto extent = FALX_FROM_BUILTIN(range<D>, __falx_global_size);
    auto point =
        internals::make<item<D, takes<Kernel, item<D> &, Reducers &...>>>(index + offset, extent, offset);
    call_kernel(kernel, point, reducers...);
  };
  const auto body = [](void *context, std::uint64_t x, std::uint64_t y, std::uint64_t z) {
    (*static_cast<decltype(visit) *>(context))(from_fastest<id<D>>(x, y, z));
  };
  __falx_for_each_item(D, body, &visit);
}

template <class Position, class Kernel, class... Reducers>
void visit_once(const Kernel &kernel, Reducers &...reducers) {
  auto position = internals::make<Position>(nullptr);
  call_kernel(kernel, position, reducers...);
}

// It is kept even where its launch is dead code, as the program may still ask for the kernel by name.
template <class Name, class UserKernel, falx::launch_kind Kind, int D, class Functor, class Properties>
[[gnu::used]] FALX_ANNOTATE("falx.kernel") void kernel_entry(const Functor &functor) {
  __falx_name_kernel(&kernel_named<std::conditional_t<std::is_void_v<Name>, UserKernel, Name>>);
  using own = decltype(own_properties<UserKernel>(0));
  if constexpr (is_properties<own>) kernel_properties<own>::mark();
  if constexpr (is_properties<Properties>) kernel_properties<Properties>::mark();
  if constexpr (Kind == falx::launch_kind::single_task) {
    call_kernel(functor);
  } else if constexpr (!std::is_same_v<Functor, UserKernel>) {
    functor.run([](const UserKernel &kernel, auto &...reducers) {
      if constexpr (Kind == falx::launch_kind::range)
        visit_range<D>(kernel, reducers...);
      else if (FALX_FROM_BUILTIN(range<D>, __falx_global_size).size() != 0)
        visit_once<nd_item<D>>(kernel, reducers...);
    });
  } else if constexpr (Kind == falx::launch_kind::range) {
    visit_range<D>(functor);
  } else {
    visit_once<std::conditional_t<Kind == falx::launch_kind::nd_range, nd_item<D>, group<D>>>(functor);
  }
}

template <int D> kernel_call call_over(falx::launch_kind kind, const nd_range<D> &items) {
  kernel_call call;
  call.kind = kind;
  call.dimensions = D;
  for (int d = 0; d < D; ++d) {
    call.global_size[D - 1 - d] = items.get_global_range()[d];
    call.group_size[D - 1 - d] = items.get_local_range()[d];
    call.global_offset[D - 1 - d] = items.get_offset()[d];
  }
  return call;
}

} // namespace detail

FALX_END_NAMESPACE
