// Owns one reference to an object of libfalx.
#pragma once

#include <sycl/detail/library.hpp>
#include <sycl/detail/sanitizers.hpp>

#include <falx/builtins.hpp>

#include <utility>

FALX_BEGIN_NAMESPACE

namespace detail {

// In a kernel it is plain bytes.
class counted {
public:
  counted() = default;
  explicit counted(raw_handle adopted) noexcept : raw_(adopted) {}
  counted(const counted &other) noexcept : raw_(other.raw_) {
    if (!__falx_on_device())
      if (raw_.owner) falx_retain(raw_);
  }
  counted(counted &&other) noexcept : raw_(other.disown()) {}
  counted &operator=(const counted &other) noexcept { return *this = counted(other); }
  counted &operator=(counted &&other) noexcept {
    const raw_handle next = other.disown();
    const counted before(raw_);
    raw_ = next;
    return *this;
  }
  ~counted() {
    if (!__falx_on_device())
      if (raw_.owner) falx_release(raw_);
  }

  static counted copy_of(raw_handle borrowed) noexcept {
    if (borrowed.owner) falx_retain(borrowed);
    return counted(borrowed);
  }

  void *get() const noexcept { return raw_.state; }
  operator raw_handle() const noexcept { return raw_; }
  raw_handle disown() noexcept {
    const raw_handle own = raw_;
    raw_ = {};
    return own;
  }

private:
  raw_handle raw_ = {};
};

template <class T> void destroy_kept(void *object) {
  FALX_CALLBACK_SCOPE(object);
  delete static_cast<T *>(object);
}

// Moves a value of the program's to the heap, where libfalx can keep it alive.
template <class T> counted keep(T value) {
  return counted(falx_adopt(new T(std::move(value)), &destroy_kept<T>));
}

} // namespace detail

FALX_END_NAMESPACE
