// An index space divided into work-groups.
#pragma once

#include <sycl/id.hpp>

FALX_BEGIN_NAMESPACE

template <int Dimensions = 1> class nd_range {
public:
  static constexpr int dimensions = Dimensions;

  nd_range() = default; // as in DPC++
  constexpr nd_range(range<Dimensions> global, range<Dimensions> local, id<Dimensions> offset = {}) noexcept
      : global_(global), local_(local), offset_(offset) {}

  constexpr range<Dimensions> get_global_range() const noexcept { return global_; }
  constexpr range<Dimensions> get_local_range() const noexcept { return local_; }
  constexpr range<Dimensions> get_group_range() const noexcept { return global_ / local_; }
  constexpr id<Dimensions> get_offset() const noexcept { return offset_; }

  friend constexpr bool operator==(const nd_range &left, const nd_range &right) noexcept {
    return left.global_ == right.global_ && left.local_ == right.local_ && left.offset_ == right.offset_;
  }
  friend constexpr bool operator!=(const nd_range &left, const nd_range &right) noexcept {
    return !(left == right);
  }

private:
  range<Dimensions> global_;
  range<Dimensions> local_;
  id<Dimensions> offset_;
};

FALX_END_NAMESPACE
