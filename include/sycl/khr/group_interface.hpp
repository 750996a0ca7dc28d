// sycl_khr_group_interface. Its extents need a standard library with <mdspan>.
#pragma once

#include <sycl/sub_group.hpp>

#include <version>
#ifdef __cpp_lib_mdspan
#include <array>
#include <mdspan>
#endif

FALX_BEGIN_NAMESPACE

namespace detail::bases {

template <class Derived, class Size, int Dimensions, memory_scope Scope> struct group_interface {
  using id_type = sycl::id<Dimensions>;
  using linear_id_type = Size;
  using range_type = sycl::range<Dimensions>;
  using size_type = Size;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = Scope;

  Size linear_id() const noexcept { return linearize(self().id(), self().range()); }

#ifdef __cpp_lib_mdspan
  template <std::size_t... D>
  static auto extents_for(std::index_sequence<D...>)
      -> std::extents<Size, (Scope == memory_scope::work_item ? 1 + 0 * D : std::dynamic_extent)...>;
  using extents_type = decltype(extents_for(std::make_index_sequence<Dimensions>()));

  constexpr extents_type extents() const noexcept {
    std::array<Size, Dimensions> sizes{};
    for (int d = 0; d < Dimensions; ++d) sizes[d] = extent(d);
    return extents_type(sizes);
  }
  constexpr Size extent(std::size_t dimension) const noexcept {
    if constexpr (Scope == memory_scope::work_group)
      return __falx_group_size(detail::builtin_dimension<Dimensions>(dimension));
    else
      return self().size();
  }
  static constexpr std::size_t rank() noexcept { return Dimensions; }
  static constexpr std::size_t rank_dynamic() noexcept { return extents_type::rank_dynamic(); }
  static constexpr std::size_t static_extent(std::size_t dimension) noexcept {
    return extents_type::static_extent(dimension);
  }
#endif

  // A work-item can only ever see its own.
  friend bool operator==(const Derived &, const Derived &) noexcept { return true; }
  friend bool operator!=(const Derived &, const Derived &) noexcept { return false; }

private:
  constexpr const Derived &self() const { return static_cast<const Derived &>(*this); }
};

} // namespace detail::bases

namespace khr {

template <int Dimensions = 1>
class work_group : public detail::group_interface<work_group<Dimensions>, std::size_t, Dimensions,
                                                  memory_scope::work_group> {
public:
  using core_type = group<Dimensions>;

  work_group(const group<Dimensions> &items) noexcept : items_(items) {}
  operator core_type() const noexcept { return items_; }

  sycl::id<Dimensions> id() const noexcept { return items_.get_group_id(); }
  sycl::range<Dimensions> range() const noexcept { return items_.get_group_range(); }
  std::size_t size() const noexcept { return items_.get_local_linear_range(); }

private:
  core_type items_;
};

class sub_group : public detail::group_interface<sub_group, std::uint32_t, 1, memory_scope::sub_group> {
public:
  using core_type = sycl::sub_group;

  sub_group(const core_type &lanes) noexcept : lanes_(lanes) {}
  operator core_type() const noexcept { return lanes_; }

  id_type id() const noexcept { return lanes_.get_group_id(); }
  range_type range() const noexcept { return lanes_.get_group_range(); }
  size_type size() const noexcept { return lanes_.get_local_linear_range(); }
  size_type max_size() const noexcept { return lanes_.get_max_local_range()[0]; }

private:
  core_type lanes_;
};

template <class Parent>
class member_item : public detail::group_interface<member_item<Parent>, typename Parent::size_type,
                                                   Parent::dimensions, memory_scope::work_item> {
public:
  typename Parent::id_type id() const noexcept { return parent_.get_local_id(); }
  typename Parent::range_type range() const noexcept { return parent_.get_local_range(); }
  constexpr typename Parent::size_type size() const noexcept { return 1; }

private:
  friend detail::internals;
  explicit member_item(const Parent &parent) : parent_(parent) {}

  typename Parent::core_type parent_;
};

template <class Group, class = typename Group::core_type>
member_item<Group> get_member_item(const Group &items) noexcept {
  return detail::internals::make<member_item<Group>>(items);
}

template <class Group, class = typename Group::size_type> bool leader_of(const Group &items) noexcept {
  if constexpr (Group::fence_scope == memory_scope::work_item)
    return true;
  else
    return get_member_item(items).linear_id() == 0;
}

} // namespace khr

FALX_END_NAMESPACE
