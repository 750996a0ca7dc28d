// Local memory that a kernel declares itself, without an accessor.
#pragma once

#include <sycl/group_functions.hpp>
#include <sycl/multi_ptr.hpp>

#include <new>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi {

// Each call in the source has memory of its own, as the code generator inlines these before it places it.
template <class T, class Group>
[[gnu::always_inline]] inline local_ptr<T> group_local_memory_for_overwrite(Group items) {
  static_assert(std::is_trivially_destructible_v<T> && !sycl::detail::is_sub_group<Group>::value);
  void *memory = __falx_static_local_memory(sizeof(T), alignof(T));
  if constexpr (std::is_default_constructible_v<T> && !std::is_trivially_default_constructible_v<T>) {
    if (items.leader()) new (memory) T;
    __falx_group_barrier();
  }
  return static_cast<T *>(memory);
}

template <class T, class Group, class... Arguments>
[[gnu::always_inline]] inline local_ptr<T> group_local_memory(Group items, Arguments &&...arguments) {
  static_assert(std::is_trivially_destructible_v<T> && !sycl::detail::is_sub_group<Group>::value);
  void *memory = __falx_static_local_memory(sizeof(T), alignof(T));
  if constexpr (std::is_array_v<T> && sizeof...(Arguments) == 0) {
    using element = std::remove_cv_t<std::remove_all_extents_t<T>>;
    for (std::size_t index = items.get_local_linear_id(); index < sizeof(T) / sizeof(element);
         index += items.get_local_linear_range())
      new (static_cast<element *>(memory) + index) element();
  } else if (items.leader()) {
    if constexpr (std::is_constructible_v<T, Arguments...>)
      new (memory) T(std::forward<Arguments>(arguments)...);
    else
      new (memory) T{std::forward<Arguments>(arguments)...};
  }
  __falx_group_barrier();
  return static_cast<T *>(memory);
}

namespace experimental {

// In kernels, the compiler plugin replaces each such variable with local memory.
template <class T> class work_group_static final {
  static_assert(std::is_trivially_default_constructible_v<T> && std::is_trivially_destructible_v<T>);

public:
  work_group_static() = default;
  work_group_static(const work_group_static &) = delete;
  work_group_static &operator=(const work_group_static &) = delete;

  operator T &() const noexcept { return value_; }
  T *operator&() const noexcept { return &value_; }
  template <class U = T, FALX_REQUIRES(!std::is_array_v<U>)>
  // NOLINTNEXTLINE(misc-unconventional-assign-operator): as specified
  const work_group_static &operator=(const sycl::detail::non_deduced<U> &value) const noexcept {
    value_ = value;
    return *this;
  }

private:
  mutable T value_;
};

} // namespace experimental
} // namespace ext::oneapi

FALX_END_NAMESPACE
