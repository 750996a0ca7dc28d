// Ranges of addresses, and the device memory that is mapped to them.
#pragma once

#include <sycl/queue.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::experimental {

enum class granularity_mode { minimum, recommended };
enum class address_access_mode { none, read, read_write };

class physical_mem : public sycl::detail::handle<physical_mem> {
public:
  physical_mem(const device &place, const context &owner, std::size_t bytes)
      : handle(sycl::detail::object_in(sycl::detail::falx_virtual_make_physical(
            sycl::detail::internals::state(place), sycl::detail::internals::state(owner), bytes))) {}
  physical_mem(const queue &target, std::size_t bytes)
      : physical_mem(target.get_device(), target.get_context(), bytes) {}

  void *map(std::uintptr_t start, std::size_t bytes, address_access_mode mode, std::size_t offset = 0) const {
    void *address = reinterpret_cast<void *>(start);
    sycl::detail::check(
        sycl::detail::falx_virtual_map(state_, address, bytes, offset, static_cast<int>(mode)));
    return address;
  }
  void *map(std::uintptr_t start, std::size_t bytes, std::size_t offset = 0) const {
    return map(start, bytes, address_access_mode::none, offset);
  }

  context get_context() const { return ask<context>("context"); }
  device get_device() const { return ask<device>("device"); }
  std::size_t size() const noexcept {
    return sycl::detail::falx_virtual_query_physical(state_, "size").number;
  }

private:
  template <class T> T ask(const char *descriptor) const {
    return sycl::detail::reader<T>::read(sycl::detail::falx_virtual_query_physical(state_, descriptor));
  }
};

inline std::size_t get_mem_granularity(const device &place, const context &owner,
                                       granularity_mode mode = granularity_mode::recommended) {
  return sycl::detail::checked(sycl::detail::falx_virtual_granularity(sycl::detail::internals::state(place),
                                                                      sycl::detail::internals::state(owner),
                                                                      mode == granularity_mode::recommended))
      .number;
}
// One that suits all its devices.
inline std::size_t get_mem_granularity(const context &owner,
                                       granularity_mode mode = granularity_mode::recommended) {
  return sycl::detail::checked(sycl::detail::falx_virtual_granularity({},
                                                                      sycl::detail::internals::state(owner),
                                                                      mode == granularity_mode::recommended))
      .number;
}
inline std::size_t get_mem_granularity(const queue &target,
                                       granularity_mode mode = granularity_mode::recommended) {
  return get_mem_granularity(target.get_device(), target.get_context(), mode);
}
inline std::size_t get_mem_granularity(const physical_mem &memory,
                                       granularity_mode mode = granularity_mode::recommended) {
  return get_mem_granularity(memory.get_device(), memory.get_context(), mode);
}

inline std::uintptr_t reserve_virtual_mem(std::uintptr_t start, std::size_t bytes, const context &owner) {
  return reinterpret_cast<std::uintptr_t>(
      sycl::detail::checked(sycl::detail::falx_virtual_reserve(reinterpret_cast<void *>(start), bytes,
                                                               sycl::detail::internals::state(owner)))
          .data);
}
inline std::uintptr_t reserve_virtual_mem(std::size_t bytes, const context &owner) {
  return reserve_virtual_mem(0, bytes, owner);
}
inline void free_virtual_mem(std::uintptr_t start, std::size_t bytes, const context &owner) {
  sycl::detail::check(sycl::detail::falx_virtual_free(reinterpret_cast<void *>(start), bytes,
                                                      sycl::detail::internals::state(owner)));
}

inline void set_access_mode(const void *start, std::size_t bytes, address_access_mode mode,
                            const context &owner) {
  sycl::detail::check(sycl::detail::falx_virtual_set_access(start, bytes, static_cast<int>(mode),
                                                            sycl::detail::internals::state(owner)));
}
inline address_access_mode get_access_mode(const void *start, std::size_t bytes, const context &owner) {
  return sycl::detail::reader<address_access_mode>::read(
      sycl::detail::falx_virtual_get_access(start, bytes, sycl::detail::internals::state(owner)));
}
inline void unmap(const void *start, std::size_t bytes, const context &owner) {
  sycl::detail::check(sycl::detail::falx_virtual_unmap(start, bytes, sycl::detail::internals::state(owner)));
}

} // namespace ext::oneapi::experimental

FALX_END_NAMESPACE

template <> struct std::hash<sycl::ext::oneapi::experimental::physical_mem> : sycl::detail::hash_by_state {};
