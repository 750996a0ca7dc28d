// The part of a buffer that does not depend on its type.
#pragma once

#include <sycl/detail/handle.hpp>
#include <sycl/id.hpp>
#include <sycl/property_list.hpp>

#include <algorithm>

FALX_BEGIN_NAMESPACE

namespace detail {

// A buffer's initial contents.
struct host_data {
  host_data() = default;
  // If it is `writable`, commands may work on it in place, and what they write ends up in it.
  host_data(const void *address, bool writable) : address(address), writable(writable) {}
  template <class T>
  host_data(const void *address, bool writable, const std::shared_ptr<T> &shared, bool is_own_copy = false)
      : address(address), writable(writable), is_own_copy(is_own_copy), owner(keep(shared)),
        is_shared([](const void *kept) {
          return static_cast<const std::shared_ptr<T> *>(kept)->use_count() != 1;
        }) {}

  const void *address = nullptr;
  bool writable = false;
  bool is_own_copy = false; // it is no memory of the program's, so the destructor has nothing to wait for
  counted owner;
  bool (*is_shared)(const void *owner) = nullptr;
};

// Empty for the default allocator, whose work the runtime does better.
template <class Allocator> closure host_allocator_from(const Allocator &allocator) {
  using element = typename Allocator::value_type;
  if constexpr (std::is_same_v<Allocator, std::allocator<element>>)
    return {};
  else
    return closure([source = allocator](void *argument) mutable {
      auto &asked = *static_cast<host_allocation *>(argument);
      const std::size_t count = (asked.bytes + sizeof(element) - 1) / sizeof(element);
      element *first = source.allocate(count);
      // The allocator is copied only now, as it may remember what it has given.
      auto give_back = [source, count](element *given) mutable { source.deallocate(given, count); };
      std::unique_ptr<element, decltype(give_back)> memory(first, std::move(give_back));
      asked.address = const_cast<std::remove_const_t<element> *>(memory.get());
      asked.owner = keep(std::move(memory)).disown();
    });
}

template <class T> inline constexpr bool is_shared_pointer = false;
template <class T> inline constexpr bool is_shared_pointer<std::shared_ptr<T>> = true;

namespace bases {
class buffer_handle : public with_properties<buffer_handle> {
public:
  bool is_sub_buffer() const { return falx_buffer_is_part(state_); }
  void set_write_back(bool wanted = true) { falx_buffer_set_write_back(state_, wanted); }
  std::size_t byte_size() const noexcept { return falx_buffer_bytes(state_); }
  std::size_t get_size() const { return byte_size(); }

protected:
  buffer_handle(const region &whole, std::size_t alignment, const host_data &initial, callback allocate,
                const property_list &properties) {
    const buffer_request request{sizeof request,   &whole,
                                 alignment,        initial.address,
                                 initial.writable, initial.is_own_copy,
                                 initial.owner,    initial.is_shared,
                                 allocate,         internals::properties(properties)};
    state_ = object_in(falx_buffer_make(&request));
  }
  buffer_handle(const buffer_handle &parent, const region &part)
      : state_(object_in(falx_buffer_make_part(parent.state_, &part))) {}

  template <class T, class Destination> void write_finally_to(Destination destination) {
    if constexpr (std::is_null_pointer_v<Destination>)
      falx_buffer_set_destination(state_, {});
    else if constexpr (is_shared_pointer<Destination>)
      write_finally_to<T>(typename Destination::weak_type(destination));
    else
      falx_buffer_set_destination(
          state_, closure([destination, count = byte_size() / sizeof(T)](const void *contents) {
            write_to(destination, static_cast<const T *>(contents), count);
          }));
  }
  void check_reinterpretation(std::size_t bytes) const {
    check(falx_buffer_check_reinterpretation(state_, bytes));
  }

  counted state_;

private:
  friend internals;
  property_set properties() const { return falx_buffer_properties(state_); }

  template <class Output, class T>
  static void write_to(Output destination, const T *contents, std::size_t count) {
    if constexpr (std::is_pointer_v<Output>)
      if (!destination || static_cast<const void *>(destination) == contents) return;
    // An image's contents are bytes, whatever the destination points to.
    if constexpr (std::is_pointer_v<Output> && std::is_same_v<T, std::byte>)
      std::copy(contents, contents + count, reinterpret_cast<T *>(destination));
    else
      std::copy(contents, contents + count, destination);
  }
  template <class U, class T>
  static void write_to(const std::weak_ptr<U> &destination, const T *contents, std::size_t count) {
    write_to(destination.lock().get(), contents, count);
  }
};
} // namespace bases

} // namespace detail

FALX_END_NAMESPACE
