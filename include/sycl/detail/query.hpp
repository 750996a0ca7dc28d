// Turns libfalx's reply to an information query into the descriptor's type.
#pragma once

#include <sycl/detail/calls.hpp>
#include <sycl/range.hpp>

#include <array>

FALX_BEGIN_NAMESPACE

namespace detail {

template <class T> struct reader {
  static T read(const reply &result) {
    if constexpr (std::is_class_v<T>)
      return internals::make<T>(object_in(result));
    else
      return static_cast<T>(checked(result).number);
  }
};

template <class Text> void mark_initialised([[maybe_unused]] const Text &text) {
  FALX_MARK_INITIALISED(&text, sizeof text);
  FALX_MARK_INITIALISED(text.data(), text.size() + 1);
}

template <> struct reader<std::string> {
  template <class Text = std::string> static Text read(const reply &result) {
    const counted owner = object_in(result);
    Text text(static_cast<const char *>(result.data), result.number);
    detail::mark_initialised(text);
    return text;
  }
};

template <class T> struct reader<std::vector<T>> {
  static std::vector<T> read(const reply &result) {
    constexpr bool is_text = std::is_same_v<T, std::string>;
    auto all = collect<std::vector<T>, std::conditional_t<is_text, const char *, T>>(result);
    if constexpr (is_text)
      for (const T &each : all) detail::mark_initialised(each);
    return all;
  }
};

template <class T, std::size_t Size> struct reader<std::array<T, Size>> {
  static std::array<T, Size> read(const reply &result) {
    const list<T> elements(result);
    std::array<T, Size> values;
    for (std::size_t index = 0; index < Size; ++index) values[index] = elements.begin()[index];
    return values;
  }
};

// The reply has three dimensions, of which the last are the fastest.
template <int D> struct reader<range<D>> {
  static range<D> read(const reply &result) {
    const list<uint64_t> extents(result);
    range<D> values;
    for (int d = 0; d < D; ++d) values[d] = extents.end()[d - D];
    return values;
  }
};

template <int D> struct reader<id<D>> : reader<range<D>> {};

template <class Descriptor, class Subject> struct reader_for : reader<typename Descriptor::return_type> {
  static_assert(std::is_same_v<typename Descriptor::subject, Subject>,
                "this information descriptor is for another class, or for another overload of get_info");
};

} // namespace detail

FALX_END_NAMESPACE
