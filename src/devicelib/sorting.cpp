// qsort, bsearch, and the sorts of plain numbers that libc++ keeps in its shared library.
#include "devicelib/library_function.hpp"

namespace {

// It needs no stack and no memory. Both functions take two positions.
template <class Less, class Swap> void heap_sort(size_t count, Less less, Swap swap) {
  for (size_t unordered = count / 2; count > 1;) {
    if (unordered > 0)
      --unordered;
    else
      swap(0, --count);
    for (size_t parent = unordered, child = 2 * parent + 1; child < count; child = 2 * parent + 1) {
      if (child + 1 < count && less(child, child + 1)) ++child;
      if (!less(parent, child)) break;
      swap(parent, child);
      parent = child;
    }
  }
}

template <class T> void exchange(T &a, T &b) {
  const T first = a;
  a = b;
  b = first;
}

using comparison = int(const void *, const void *);

} // namespace

FALX_LIBRARY void qsort(void *elements, size_t count, size_t size, comparison *compare) {
  const auto at = [&](size_t position) { return static_cast<char *>(elements) + position * size; };
  heap_sort(
      count, [&](size_t a, size_t b) { return compare(at(a), at(b)) < 0; },
      [&](size_t a, size_t b) {
        for (size_t byte = 0; byte < size; ++byte) exchange(at(a)[byte], at(b)[byte]);
      });
}

FALX_LIBRARY void *bsearch(const void *key, const void *elements, size_t count, size_t size,
                           comparison *compare) {
  for (size_t first = 0; first < count;) {
    const size_t middle = first + (count - first) / 2;
    char *element = static_cast<char *>(const_cast<void *>(elements)) + middle * size;
    const int order = compare(key, element);
    if (order == 0) return element;
    if (order < 0)
      count = middle;
    else
      first = middle + 1;
  }
  return nullptr;
}

namespace std {
inline namespace __1 {

template <class, class> struct __less;

template <class Compare, class Iterator> void __sort(Iterator first, Iterator last, Compare) {
  heap_sort(
      last - first, [&](size_t a, size_t b) { return first[a] < first[b]; },
      [&](size_t a, size_t b) { exchange(first[a], first[b]); });
}

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define FALX_SORT(T) template void __sort<__less<T, T> &, T *>(T *, T *, __less<T, T> &);
FALX_SORT(char)
FALX_SORT(wchar_t)
FALX_SORT(signed char)
FALX_SORT(unsigned char)
FALX_SORT(short)
FALX_SORT(unsigned short)
FALX_SORT(int)
FALX_SORT(unsigned)
FALX_SORT(long)
FALX_SORT(unsigned long)
FALX_SORT(long long)
FALX_SORT(unsigned long long)
FALX_SORT(float)
FALX_SORT(double)

} // namespace __1
} // namespace std
