// Copies between global and local memory that a work-group makes together.
#pragma once

#include <sycl/detail/internals.hpp>
#include <sycl/multi_ptr.hpp>

#include <cstdint>

FALX_BEGIN_NAMESPACE

class device_event {
public:
  // Each work-item has copied its share by now, so only the others' remain to be waited for.
  void wait() noexcept { __falx_group_barrier(); }

private:
  friend detail::internals;
  explicit device_event(std::nullptr_t) {}
};

namespace detail {

inline std::uint32_t work_group_size() {
  return __falx_group_size(0) * __falx_group_size(1) * __falx_group_size(2);
}

// Only the group scope of a hierarchical kernel runs in fewer than all work-items.
template <class Function> void in_each_work_item(const Function &function) {
  __falx_work_item_scope([](const void *context) { (*static_cast<const Function *>(context))(); }, &function);
}

namespace bases {
// The members that group and nd_item share.
class async_copies {
public:
#define FALX_ASYNC_COPY(to_space, from_space, to_stride, from_stride)                                        \
  template <class T, class U, access::decorated D, access::decorated E,                                      \
            FALX_REQUIRES(std::is_same_v<T, std::remove_const_t<U>>)>                                        \
  device_event async_work_group_copy(to_space##_ptr<T, D> to, from_space##_ptr<U, E> from,                   \
                                     std::size_t count, std::size_t stride = 1) const noexcept {             \
    in_each_work_item([&] {                                                                                  \
      for (std::size_t index = __falx_local_linear_id(); index < count; index += work_group_size())          \
        to[index * (to_stride)] = from[index * (from_stride)];                                               \
    });                                                                                                      \
    return internals::make<device_event>(nullptr);                                                           \
  }
  FALX_ASYNC_COPY(local, global, 1, stride)
  FALX_ASYNC_COPY(global, local, stride, 1)
#undef FALX_ASYNC_COPY

  template <class... Events> void wait_for(Events...) const noexcept {
    if (sizeof...(Events) > 0) __falx_group_barrier();
  }
};
} // namespace bases

} // namespace detail

FALX_END_NAMESPACE
