// A work-item of a range kernel.
#pragma once

#include <sycl/detail/internals.hpp>
#include <sycl/id.hpp>

FALX_BEGIN_NAMESPACE

template <int Dimensions, bool WithOffset>
class item : public detail::scalar_conversion<item<Dimensions, WithOffset>, Dimensions> {
public:
  static constexpr int dimensions = Dimensions;

  item() = delete;
  template <bool Other, FALX_REQUIRES(WithOffset && !Other)>
  item(const item<Dimensions, Other> &other) noexcept : id_(other.get_id()), range_(other.get_range()) {}

  id<Dimensions> get_id() const noexcept { return id_; }
  std::size_t get_id(int dimension) const noexcept { return id_[dimension]; }
  std::size_t operator[](int dimension) const noexcept { return id_[dimension]; }
  range<Dimensions> get_range() const noexcept { return range_; }
  std::size_t get_range(int dimension) const noexcept { return range_[dimension]; }
  std::size_t get_linear_id() const noexcept { return detail::linearize(id_ - offset_, range_); }
  template <bool W = WithOffset, FALX_REQUIRES(W)> id<Dimensions> get_offset() const noexcept {
    return offset_;
  }

  friend bool operator==(const item &left, const item &right) noexcept {
    return left.id_ == right.id_ && left.range_ == right.range_ && left.offset_ == right.offset_;
  }
  friend bool operator!=(const item &left, const item &right) noexcept { return !(left == right); }

private:
  friend detail::internals;
  item(id<Dimensions> point, range<Dimensions> extent, id<Dimensions> offset)
      : id_(point), range_(extent), offset_(offset) {}

  id<Dimensions> id_;
  range<Dimensions> range_;
  id<Dimensions> offset_;
};

FALX_END_NAMESPACE
