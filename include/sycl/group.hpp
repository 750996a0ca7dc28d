// The work-group of the running work-item.
#pragma once

#include <sycl/detail/refusal.hpp>
#include <sycl/device_event.hpp>
#include <sycl/h_item.hpp>
#include <sycl/memory_model.hpp>

FALX_BEGIN_NAMESPACE

template <int Dimensions> class group : public detail::async_copies {
public:
  group() = delete;

  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  id_type get_group_id() const noexcept { return id_; }
  id_type get_local_id() const noexcept { return FALX_FROM_BUILTIN(id_type, __falx_local_id); }
  range_type get_local_range() const noexcept { return local_range_; }
  range_type get_group_range() const noexcept { return group_range_; }
  range_type get_max_local_range() const noexcept { return local_range_; }

  std::size_t get_group_id(int dimension) const noexcept { return id_[dimension]; }
  std::size_t get_local_id(int dimension) const noexcept {
    return __falx_local_id(detail::builtin_dimension<Dimensions>(dimension));
  }
  std::size_t get_local_range(int dimension) const noexcept { return local_range_[dimension]; }
  std::size_t get_group_range(int dimension) const noexcept { return group_range_[dimension]; }
  std::size_t operator[](int dimension) const noexcept { return get_group_id(dimension); }

  std::size_t get_group_linear_id() const noexcept {
    return detail::linearize(get_group_id(), get_group_range());
  }
  std::size_t get_local_linear_id() const noexcept { return __falx_local_linear_id(); }
  std::size_t get_group_linear_range() const noexcept { return get_group_range().size(); }
  std::size_t get_local_linear_range() const noexcept { return get_local_range().size(); }
  bool leader() const noexcept { return get_local_linear_id() == 0; }

  template <class Function> void parallel_for_work_item(const Function &function) const noexcept {
    detail::in_each_work_item([&] { visit(function, get_local_id(), get_local_range()); });
  }
  template <class Function>
  void parallel_for_work_item(range_type logical, const Function &function) const noexcept {
    detail::in_each_work_item([&] {
      const auto step = [](int fastest) { return __falx_group_size(fastest); };
      const auto end = [&](int fastest) {
        return fastest < Dimensions ? logical[Dimensions - 1 - fastest] : 1;
      };
      for (std::size_t z = __falx_local_id(2); z < end(2); z += step(2))
        for (std::size_t y = __falx_local_id(1); y < end(1); y += step(1))
          for (std::size_t x = __falx_local_id(0); x < end(0); x += step(0))
            visit(function, detail::from_fastest<id_type>(x, y, z), logical);
    });
  }

  // The spellings of SYCL 1.2.1.
  id_type get_id() const noexcept { return get_group_id(); }
  std::size_t get_id(int dimension) const noexcept { return get_group_id(dimension); }
  std::size_t get_linear_id() const noexcept { return get_group_linear_id(); }
  range_type get_global_range() const noexcept { return get_group_range() * get_local_range(); }
  std::size_t get_global_range(int dimension) const noexcept { return get_global_range()[dimension]; }
  template <access_mode = access_mode::read_write>
  void mem_fence(access::fence_space = access::fence_space::global_and_local) const {
    atomic_fence(memory_order::acq_rel, memory_scope::work_group);
  }

  friend bool operator==(const group &left, const group &right) noexcept {
    return left.id_ == right.id_ && left.local_range_ == right.local_range_ &&
           left.group_range_ == right.group_range_;
  }
  friend bool operator!=(const group &left, const group &right) noexcept { return !(left == right); }

private:
  friend detail::internals;
  explicit group(std::nullptr_t) {}

  template <class Function>
  [[gnu::always_inline]] static void visit(const Function &function, id_type index, range_type extent) {
    if constexpr (std::is_invocable_v<const Function &, h_item<Dimensions>>)
      function(detail::internals::make<h_item<Dimensions>>(index, extent));
    else
      detail::refuse_kernel<Function, group, h_item<Dimensions>>();
  }

  // A copy keeps its meaning outside the work-group.
  id_type id_ = FALX_FROM_BUILTIN(id_type, __falx_group_id);
  range_type local_range_ = FALX_FROM_BUILTIN(range_type, __falx_group_size);
  range_type group_range_ = FALX_FROM_BUILTIN(range_type, __falx_group_count);
};

namespace detail {
// Programs for DPC++ specialise this for their own classes that derive from sub_group.
template <class T> struct is_sub_group : std::false_type {};
} // namespace detail

template <class T> struct is_group : std::bool_constant<detail::is_sub_group<T>::value> {};
template <int Dimensions> struct is_group<group<Dimensions>> : std::true_type {};
template <class T> inline constexpr bool is_group_v = is_group<T>::value;

FALX_END_NAMESPACE
