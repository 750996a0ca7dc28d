// Reduces on the device, in the way of sycl::reduction, so that the kernel can fuse with earlier ones.
#pragma once

#include <falx/stdpar/device/kernel.hpp>
#include <sycl/detail/reduction_kernel.hpp>

namespace falx::stdpar {

// `Identity` is T, or std::nullptr_t if there is none.
template <class T, class Load, class Operation, class Identity> struct reduce_kernel {
  static constexpr uint32_t group_size = 0;
  using partial = sycl::detail::partial_result<T, Operation, !std::is_null_pointer_v<Identity>>;

  // One work-item's part, for sycl::detail::finish_reductions.
  struct running {
    static partial &place_of(uint32_t group) {
      char *start = static_cast<char *>(__falx_reduction_scratch()) + sizeof(reduction_scratch);
      return reinterpret_cast<partial *>(start)[group];
    }
    void reset() { stdpar::overwrite(&result, partial::initial(kernel.identity)); }
    void absorb(uint32_t group) { result.merge(place_of(group), kernel.operation); }
    void publish(uint32_t group) const { stdpar::overwrite(&place_of(group), result); }
    void combine_over_group() {
      const auto merged = [&](partial left, const partial &right) {
        left.merge(right, kernel.operation);
        return left;
      };
      const auto items = sycl::detail::internals::make<sycl::group<1>>(nullptr);
      stdpar::overwrite(&result, sycl::detail::reduce(items, result, merged));
    }
    void store() const { stdpar::overwrite(kernel.target, result.get()); }

    const reduce_kernel &kernel;
    partial result;
  };

  void operator()() const {
    partial own = partial::initial(identity);
    stdpar::visit_indices(*this, &own);
    running all{*this, own};
    sycl::detail::finish_reductions(all);
  }
  void item(std::size_t index, partial *own) const { own->add(load(index), operation); }

  T *target;
  Identity identity;
  Load load;
  Operation operation;
};

template <class T, class... Functions>
inline constexpr bool reduces_on_device =
    copies_as_bytes<T> && sizeof(T) <= result_bytes && suits_kernels<Functions...>;

// Combines `load(index)` for the first `count` indices, of which there must be one. It sets `plan`, and gives
// no result if the device does not run the call.
template <class T, class Named, class Load, class Operation, class Identity>
std::optional<T> reduce_on_device(const call &work, std::size_t count, const Load &load,
                                  const Operation &operation, const Identity &identity,
                                  const kernel_plan *&plan) {
  using kernel_type = reduce_kernel<T, Load, Operation, Identity>;
  const kernel_type kernel{static_cast<T *>(falx_stdpar_result()), identity, load, operation};
  kernel_launch launch = stdpar::launch_of<Named>(kernel, count);
  launch.reduction_bytes = sizeof(typename kernel_type::partial);
  plan = launch.plan;
  if (!falx_stdpar_launch(&work, &launch)) return std::nullopt;
  falx_stdpar_wait();
  return *kernel.target;
}

} // namespace falx::stdpar
