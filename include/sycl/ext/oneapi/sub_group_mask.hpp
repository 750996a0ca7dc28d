// One bit for each work-item of a sub-group.
#pragma once

#include <sycl/marray.hpp>
#include <sycl/sub_group.hpp>

#include <bitset>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi {

class sub_group_mask {
  using bits = std::bitset<64>;

public:
  using reference = bits::reference;
  static constexpr std::size_t max_bits = 64;

  // One that the host makes has every bit.
  sub_group_mask(unsigned long long value = 0)
      : size_(__falx_on_device() ? __falx_sub_group_capacity() : max_bits), bits_(value & all_lanes()) {}
  template <class T, std::size_t Size> sub_group_mask(const marray<T, Size> &words) : sub_group_mask() {
    insert_bits(words);
  }

  bool operator[](id<1> lane) const { return test(lane); }
  reference operator[](id<1> lane) { return bits_[lane[0]]; }
  bool test(id<1> lane) const { return lane[0] < size() && bits_[lane[0]]; }
  bool all() const { return word() == all_lanes(); }
  bool any() const { return bits_.any(); }
  bool none() const { return bits_.none(); }
  std::uint32_t count() const { return bits_.count(); }
  std::uint32_t size() const { return size_; }
  id<1> find_low() const { return any() ? __builtin_ctzll(word()) : size(); }
  id<1> find_high() const { return any() ? max_bits - 1 - __builtin_clzll(word()) : size(); }

  // `T` is an integer, or an marray of them.
  template <class T> void insert_bits(const T &source, id<1> position = 0) {
    bits value = 0;
    __builtin_memcpy(static_cast<void *>(&value), &source, std::min(sizeof source, sizeof value));
    const bits kept = ~(~(~bits() << 8 * sizeof source) << position[0]);
    *this = with((bits_ & kept) | value << position[0]);
  }
  template <class T> void extract_bits(T &target, id<1> position = 0) const {
    const bits value = bits_ >> position[0];
    target = T{};
    __builtin_memcpy(static_cast<void *>(&target), &value, std::min(sizeof target, sizeof value));
  }

  void set() { bits_ = all_lanes(); }
  void set(id<1> lane, bool value = true) {
    if (lane[0] < size()) bits_[lane[0]] = value;
  }
  void reset() { bits_ = 0; }
  void reset(id<1> lane) { set(lane, false); }
  void reset_low() { reset(find_low()); }
  void reset_high() { reset(find_high()); }
  void flip() { *this = ~*this; }
  void flip(id<1> lane) { set(lane, !test(lane)); }

  bool operator==(const sub_group_mask &other) const { return bits_ == other.bits_; }
  bool operator!=(const sub_group_mask &other) const { return bits_ != other.bits_; }
  sub_group_mask operator~() const { return with(~bits_); }
#define FALX_OPERATOR(op, Operand, operand)                                                                  \
  friend sub_group_mask operator op(const sub_group_mask &mask, Operand other) {                             \
    return mask.with(mask.bits_ op operand);                                                                 \
  }                                                                                                          \
  sub_group_mask &operator op## = (Operand other) { return *this = *this op other; }
  FALX_OPERATOR(&, const sub_group_mask &, other.bits_)
  FALX_OPERATOR(|, const sub_group_mask &, other.bits_)
  FALX_OPERATOR(^, const sub_group_mask &, other.bits_)
  FALX_OPERATOR(<<, std::size_t, other)
  FALX_OPERATOR(>>, std::size_t, other)
#undef FALX_OPERATOR

private:
  unsigned long long all_lanes() const { return ~0ULL >> (max_bits - size()); }
  unsigned long long word() const { return bits_.to_ullong(); }
  sub_group_mask with(bits others) const {
    sub_group_mask result = *this;
    result.bits_ = others & bits(all_lanes());
    return result;
  }

  std::uint32_t size_; // travels with the mask, for the host
  bits bits_;
};

template <class Group, FALX_REQUIRES(std::is_convertible_v<Group, sub_group>)>
sub_group_mask group_ballot(Group, bool predicate = true) {
  return __falx_ballot(predicate);
}

} // namespace ext::oneapi

FALX_END_NAMESPACE
