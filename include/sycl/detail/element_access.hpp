// The subscripts, sizes and iterators that all accessors share.
#pragma once

#include <sycl/detail/internals.hpp>
#include <sycl/id.hpp>

#include <falx/builtins.hpp>

#include <iterator>
#include <limits>

FALX_BEGIN_NAMESPACE

namespace detail {

// `Reference` is `T &`, or a sycl::atomic.
template <class Reference, class T> Reference refer_to(T &element) {
  if constexpr (std::is_reference_v<Reference>)
    return element;
  else
    return internals::make<Reference>(element);
}

template <class T, access_mode Mode, access::address_space Space>
using reference_for = std::conditional_t<Mode == access_mode::atomic, atomic<T, Space>, T &>;

// An index past the end of a row can still be an address inside the accessor.
inline void note_index(std::size_t index, std::size_t extent, int dimension) {
  if (__falx_on_device()) __falx_note_index(index, extent, dimension);
}

// What a subscript gives when the dimensions from `Next` on remain.
template <class T, int D, int Next, class Reference> class subscript_row {
public:
  subscript_row(T *first, std::size_t row_length, const range<D> &part)
      : first_(first), row_length_(row_length), part_(part) {}

  decltype(auto) operator[](std::size_t index) const {
    note_index(index, part_[Next], Next);
    if constexpr (Next == D - 1)
      return refer_to<Reference>(first_[index]);
    else
      return subscript_row<T, D, Next + 1, Reference>(first_ + index * row_length_, 0, part_);
  }

private:
  T *first_;
  std::size_t row_length_;
  range<D> part_;
};

// Walks a part of a larger array in linear order.
template <class T, int D> class region_iterator {
public:
  using iterator_category = std::random_access_iterator_tag;
  using value_type = std::remove_const_t<T>;
  using difference_type = std::ptrdiff_t;
  using pointer = T *;
  using reference = T &;

  region_iterator() = default;
  region_iterator(T *first, range<D> part, range<D> whole, difference_type index)
      : first_(first), part_(part), whole_(whole), index_(index) {}
  template <class U = T, FALX_REQUIRES(!std::is_const_v<U>)> operator region_iterator<const U, D>() const {
    return {first_, part_, whole_, index_};
  }

  T &operator*() const {
    return first_[part_ == whole_ ? index_ : linearize(delinearize(index_, part_), whole_)];
  }
  T *operator->() const { return &**this; }
  T &operator[](difference_type step) const { return *(*this + step); }

  region_iterator &operator+=(difference_type step) {
    index_ += step;
    return *this;
  }
  region_iterator &operator-=(difference_type step) { return *this += -step; }
  region_iterator &operator++() { return *this += 1; }
  region_iterator &operator--() { return *this -= 1; }
  region_iterator operator++(int) { return ++*this - 1; }
  region_iterator operator--(int) { return --*this + 1; }
  friend region_iterator operator+(region_iterator start, difference_type step) { return start += step; }
  friend region_iterator operator+(difference_type step, region_iterator start) { return start += step; }
  friend region_iterator operator-(region_iterator start, difference_type step) { return start -= step; }

#define FALX_BY_INDEX(op)                                                                                    \
  friend auto operator op(const region_iterator &left, const region_iterator &right) {                       \
    return left.index_ op right.index_;                                                                      \
  }
  FALX_ORDER_OPERATORS(FALX_BY_INDEX)
  FALX_BY_INDEX(==)
  FALX_BY_INDEX(!=)
  FALX_BY_INDEX(-)
#undef FALX_BY_INDEX

private:
  T *first_ = nullptr;
  range<D> part_, whole_;
  difference_type index_ = 0;
};

namespace bases {
// A zero-dimensional accessor stands for its one element.
template <class Derived, class Reference, int Dimensions> struct element_conversion {};
template <class Derived, class Reference> struct element_conversion<Derived, Reference, 0> {
  operator Reference() const { return refer_to<Reference>(*static_cast<const Derived &>(*this).begin()); }
};

// `Storage` gives first(), get_range() and memory_range(), and says whether it is always `contiguous`.
template <class Storage, class T, int Dimensions, class Reference = T &>
class element_access
    : public Storage,
      public element_conversion<element_access<Storage, T, Dimensions, Reference>, Reference, Dimensions> {
protected:
  static constexpr int rank = Dimensions == 0 ? 1 : Dimensions;

private:
  static constexpr bool flat = rank == 1 || Storage::contiguous;
  template <class U> using iterator_over = std::conditional_t<flat, U *, region_iterator<U, rank>>;

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using iterator = iterator_over<T>;
  using const_iterator = iterator_over<const T>;
  using reverse_iterator = std::reverse_iterator<iterator>;
  using const_reverse_iterator = std::reverse_iterator<const_iterator>;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

  using Storage::Storage;
  element_access() = default;
  explicit element_access(const Storage &other) : Storage(other) {}

  size_type size() const noexcept { return this->get_range().size(); }
  size_type byte_size() const noexcept { return size() * sizeof(T); }
  size_type max_size() const noexcept { return std::numeric_limits<difference_type>::max() / sizeof(T); }
  bool empty() const noexcept { return size() == 0; }
  size_type get_size() const { return byte_size(); }
  size_type get_count() const { return size(); }

  Reference operator[](id<rank> index) const {
    if constexpr (rank > 1) {
      const range<rank> part = this->get_range();
      note_index(index[1], part[1], 1);
      if constexpr (rank > 2) note_index(index[2], part[2], 2);
    }
    return refer_to<Reference>(data()[linearize(index, this->memory_range())]);
  }
  // A plain size_t would make an item ambiguous, as it converts to both.
  template <class Index, FALX_REQUIRES(Dimensions == 1 && !std::is_convertible_v<Index, id<1>> &&
                                       std::is_convertible_v<Index, std::size_t>)>
  Reference operator[](Index &&index) const {
    return (*this)[id<1>(static_cast<std::size_t>(index))];
  }
  template <int D = Dimensions, FALX_REQUIRES(D > 1)>
  subscript_row<T, D, 1, Reference> operator[](std::size_t index) const {
    const range<D> whole = this->memory_range();
    return {data() + index * whole[1] * (D == 3 ? whole[D - 1] : 1), whole[D - 1], this->get_range()};
  }

  iterator begin() const noexcept {
    if constexpr (flat)
      return data();
    else
      return {data(), this->get_range(), this->memory_range(), 0};
  }
  iterator end() const noexcept { return begin() + size(); }
  const_iterator cbegin() const noexcept { return begin(); }
  const_iterator cend() const noexcept { return end(); }
  reverse_iterator rbegin() const noexcept { return reverse_iterator(end()); }
  reverse_iterator rend() const noexcept { return reverse_iterator(begin()); }
  const_reverse_iterator crbegin() const noexcept { return const_reverse_iterator(cend()); }
  const_reverse_iterator crend() const noexcept { return const_reverse_iterator(cbegin()); }

protected:
  T *data() const { return static_cast<T *>(this->first()); }
};
} // namespace bases

} // namespace detail

FALX_END_NAMESPACE

// The members that each accessor class needs in its own type.
#define FALX_ACCESSOR_MEMBERS(name)                                                                          \
  void swap(name &other) noexcept { std::swap(*this, other); }                                               \
  template <int D = Dimensions, FALX_REQUIRES(D == 0)> const name &operator=(const T &value) const {         \
    *this->begin() = value;                                                                                  \
    return *this;                                                                                            \
  }                                                                                                          \
  template <int D = Dimensions, FALX_REQUIRES(D == 0)>                                                       \
  const name &operator=(std::remove_const_t<T> &&value) const {                                              \
    *this->begin() = std::move(value);                                                                       \
    return *this;                                                                                            \
  }                                                                                                          \
  friend bool operator==(const name &left, const name &right) {                                              \
    return left.slot().host_state == right.slot().host_state;                                                \
  }                                                                                                          \
  friend bool operator!=(const name &left, const name &right) { return !(left == right); }
