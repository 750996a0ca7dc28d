// How the algorithms hold and use their iterators, function objects, values and temporary arrays.
#pragma once

#include <falx/stdpar/library.hpp>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <type_traits>

namespace falx::stdpar {

template <class Iterator> using value_of = typename std::iterator_traits<Iterator>::value_type;
template <class Iterator> using difference_of = typename std::iterator_traits<Iterator>::difference_type;

template <class T>
inline constexpr bool copies_as_bytes =
    std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T>;

// Kernels only read their iterators, so these may have a copy constructor, as std::reverse_iterator does.
template <class... Parts>
inline constexpr bool suits_kernels = (std::is_trivially_destructible_v<Parts> && ...);

// The iterators of views, such as iota's, have random access only in C++20's sense.
template <class Tag>
inline constexpr bool is_random = std::is_base_of_v<std::random_access_iterator_tag, Tag>;
template <class Iterator, class = void> inline constexpr bool has_random_concept = false;
template <class Iterator>
inline constexpr bool has_random_concept<Iterator, std::void_t<typename Iterator::iterator_concept>> =
    is_random<typename Iterator::iterator_concept>;

// As in vector<bool>, where neighbours share a word.
template <class Iterator, class Reference = typename std::iterator_traits<Iterator>::reference>
inline constexpr bool packs_bits = std::is_same_v<value_of<Iterator>, bool> && std::is_class_v<Reference>;

template <class... Iterators>
inline constexpr bool can_split = (((is_random<typename std::iterator_traits<Iterators>::iterator_category> ||
                                     has_random_concept<Iterators>) &&
                                    !packs_bits<Iterators>) &&
                                   ...);

// It returns no reference, as that may lead into the iterator.
template <class Iterator> Iterator at(Iterator first, std::size_t index) {
  return first + static_cast<difference_of<Iterator>>(index);
}
template <class Iterator> std::size_t length(Iterator first, Iterator last) {
  return static_cast<std::size_t>(last - first);
}
template <class Size> std::size_t at_least_zero(Size count) {
  const auto number = static_cast<std::ptrdiff_t>(count);
  return number > 0 ? static_cast<std::size_t>(number) : 0;
}

// A function object or a value in a form that copies as bytes: itself if it can, and else its address.
template <class T, bool = copies_as_bytes<T> && sizeof(T) <= 16384> class held {
public:
  explicit held(T &given) : value_(given) {}
  T &get() const { return value_; }

private:
  mutable std::remove_const_t<T> value_; // operator() need not be const
};

template <class T> class held<T, false> {
public:
  explicit held(T &given) : address_(std::addressof(given)) {}
  T &get() const { return *address_; }

private:
  T *address_;
};

template <class T> held<T> hold(T &given) { return held<T>(given); }

// An operation whose result is converted to T.
template <class T, class Operation> auto hold_as(Operation &given) {
  return [operation = stdpar::hold(given)](T left, T right) -> T { return operation.get()(left, right); };
}

template <class T> auto equals(const T &value) {
  return [own = stdpar::hold(value)](auto &&element) { return element == own.get(); };
}

template <class Test> auto negated(Test &test) {
  return [own = stdpar::hold(test)](auto &&...given) {
    return !own.get()(std::forward<decltype(given)>(given)...);
  };
}

// Room for an object that need not have a default constructor.
template <class T> union slot {
  slot() {} // NOLINT(modernize-use-equals-default): that would be deleted
  T value;
};

template <class T, class... Arguments> void construct(T &place, Arguments &&...arguments) {
  ::new (const_cast<void *>(static_cast<const volatile void *>(std::addressof(place))))
      T(std::forward<Arguments>(arguments)...);
}

// Room for an array, or null if there is no memory.
struct free_temporary {
  void operator()(void *memory) const { std::free(memory); }
};
template <class T> using temporary = std::unique_ptr<T, free_temporary>;
template <class T> temporary<T> make_temporary(std::size_t count, bool prefers_shared = true) {
  return temporary<T>(static_cast<T *>(falx_stdpar_temporary(count * sizeof(T), alignof(T), prefers_shared)));
}

constexpr std::size_t divide_up(std::size_t value, std::size_t divisor) {
  return (value + divisor - 1) / divisor;
}

// Where a part starts, if `count` elements are cut into `parts` nearly equal ones.
constexpr std::size_t start_of_part(std::size_t count, std::size_t parts, std::size_t part) {
  return count / parts * part + (std::min)(part, count % parts);
}

// How many of the first `outputs` elements of a stable merge come from the first of its two runs.
template <class Size, class First, class Second, class Less>
Size split_merge(First first, Size first_count, Second second, Size second_count, Size outputs, Less &less) {
  Size low = outputs > second_count ? outputs - second_count : 0;
  for (Size high = outputs < first_count ? outputs : first_count; low < high;) {
    const Size middle = low + (high - low) / 2;
    if (less(*stdpar::at(second, outputs - 1 - middle), *stdpar::at(first, middle)))
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

} // namespace falx::stdpar
