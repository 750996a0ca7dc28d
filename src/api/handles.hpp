// A raw handle is the two words of a std::shared_ptr, which the program holds without knowing it.
#pragma once

#include <sycl/detail/library.hpp>

#include <cstring>
#include <memory>
#include <span>

namespace falx::api {

using sycl::detail::handle_span;
using sycl::detail::raw_handle;

// It is valid as long as `object`.
template <class T> raw_handle lend(const std::shared_ptr<T> &object) {
  static_assert(sizeof(std::shared_ptr<T>) == sizeof(raw_handle));
  raw_handle words{};
  std::memcpy(&words, static_cast<const void *>(&object), sizeof words);
  return words;
}

// The reference becomes the program's.
template <class T> raw_handle give(std::shared_ptr<T> object) {
  const raw_handle words = lend(object);
  std::construct_at(&object);
  return words;
}

// For an object that lives until the process ends.
inline raw_handle handle_of_immortal(void *object) { return {object, nullptr}; }

// The reverse of `give`.
template <class T = void> std::shared_ptr<T> take(raw_handle owned) {
  std::shared_ptr<T> object;
  std::memcpy(static_cast<void *>(&object), &owned, sizeof owned);
  return object;
}

// A new reference.
template <class T = void> std::shared_ptr<T> share(raw_handle borrowed) {
  std::shared_ptr<T> original = take<T>(borrowed);
  std::shared_ptr<T> copy = original;
  give(std::move(original));
  return copy;
}

template <class State> State &state_of(raw_handle handle) { return *static_cast<State *>(handle.state); }

inline std::span<const raw_handle> each_of(handle_span handles) { return {handles.first, handles.count}; }

} // namespace falx::api
