// Pools of USM, whose allocations and frees are commands of a queue.
#pragma once

#include <sycl/ext/oneapi/properties.hpp>
#include <sycl/queue.hpp>

FALX_BEGIN_NAMESPACE

namespace ext::oneapi::experimental {

#define FALX_POOL_PROPERTY(name, getter)                                                                     \
  struct name : sycl::detail::property_key_base {                                                            \
    name(std::size_t bytes) : value(bytes) {}                                                                \
    std::size_t getter() const { return value; }                                                             \
    friend bool operator==(name left, name right) { return left.value == right.value; }                      \
    friend bool operator!=(name left, name right) { return left.value != right.value; }                      \
    std::size_t value;                                                                                       \
  };                                                                                                         \
  using name##_key = name;
namespace property::memory_pool {
FALX_POOL_PROPERTY(initial_threshold, get_initial_threshold)
FALX_POOL_PROPERTY(maximum_size, get_maximum_size)
struct read_only : sycl::detail::property_key_base {}; // a promise, which changes nothing
struct zero_init : sycl::detail::property_key_base {};
using read_only_key = read_only;
using zero_init_key = zero_init;
} // namespace property::memory_pool
#undef FALX_POOL_PROPERTY
using property::memory_pool::initial_threshold, property::memory_pool::maximum_size,
    property::memory_pool::zero_init;

class memory_pool : public sycl::detail::handle<memory_pool> {
public:
  template <class Properties = empty_properties_t>
  memory_pool(const context &owner, usm::alloc kind, Properties list = {})
      : handle(make(owner, {}, kind, list)) {}
  template <class Properties = empty_properties_t>
  memory_pool(const context &owner, const device &place, usm::alloc kind, Properties list = {})
      : handle(make(owner, sycl::detail::internals::state(place), kind, list)) {}
  template <class Properties = empty_properties_t>
  memory_pool(const queue &target, usm::alloc kind, Properties list = {})
      : memory_pool(kind == usm::alloc::host
                        ? memory_pool(target.get_context(), kind, list)
                        : memory_pool(target.get_context(), target.get_device(), kind, list)) {}
  template <class Properties = empty_properties_t,
            FALX_REQUIRES(!Properties::template has_property<maximum_size>() &&
                          !Properties::template has_property<initial_threshold>())>
  memory_pool(const context &owner, void *memory, std::size_t bytes, Properties list = {})
      : handle(make(owner, {}, usm::alloc::unknown, list, memory, bytes)) {}

  context get_context() const { return ask<context>("context"); }
  device get_device() const { return ask<device>("device"); }
  usm::alloc get_alloc_kind() const { return ask<usm::alloc>("kind"); }
  std::size_t get_threshold() const { return ask<std::size_t>("threshold"); }
  std::size_t get_reserved_size_current() const { return ask<std::size_t>("reserved"); }
  std::size_t get_used_size_current() const { return ask<std::size_t>("used"); }
  void increase_threshold_to(std::size_t bytes) { sycl::detail::falx_pool_raise_threshold(state_, bytes); }

private:
  friend sycl::detail::internals;
  explicit memory_pool(sycl::detail::counted state) : handle(std::move(state)) {}

  template <class T> T ask(const char *descriptor) const {
    return sycl::detail::reader<T>::read(sycl::detail::falx_pool_query(state_, descriptor));
  }
  template <class Properties>
  static sycl::detail::counted make(const context &owner, sycl::detail::raw_handle place, usm::alloc kind,
                                    const Properties &given, void *memory = nullptr,
                                    std::size_t bytes = ~std::size_t{}) {
    const properties list{given};
    sycl::detail::pool_request request{
        sizeof request,         sycl::detail::internals::state(owner),  place, memory, bytes, 0,
        static_cast<int>(kind), list.template has_property<zero_init>()};
    if constexpr (decltype(list)::template has_property<maximum_size>())
      request.most_bytes = list.template get_property<maximum_size>().value;
    if constexpr (decltype(list)::template has_property<initial_threshold>())
      request.threshold = list.template get_property<initial_threshold>().value;
    return sycl::detail::object_in(sycl::detail::falx_pool_make(&request));
  }
};

inline void *async_malloc(handler &group, usm::alloc kind, std::size_t bytes) {
  return sycl::detail::checked(
             sycl::detail::falx_group_allocate(sycl::detail::group_of(&group), {}, kind, bytes))
      .data;
}
inline void *async_malloc_from_pool(handler &group, std::size_t bytes, const memory_pool &pool) {
  return sycl::detail::checked(sycl::detail::falx_group_allocate(sycl::detail::group_of(&group),
                                                                 sycl::detail::internals::state(pool), {},
                                                                 bytes))
      .data;
}
inline void async_free(handler &group, void *memory) {
  sycl::detail::check(sycl::detail::falx_group_free(sycl::detail::group_of(&group), memory));
}

// As templates, these cost only the files that use them.
template <class Queue = queue>
void *async_malloc(sycl::detail::non_deduced<Queue> target, usm::alloc kind, std::size_t bytes) {
  void *memory = nullptr;
  target.submit([&](handler &group) { memory = async_malloc(group, kind, bytes); });
  return memory;
}
template <class Queue = queue>
void *async_malloc_from_pool(sycl::detail::non_deduced<Queue> target, std::size_t bytes,
                             const memory_pool &pool) {
  void *memory = nullptr;
  target.submit([&](handler &group) { memory = async_malloc_from_pool(group, bytes, pool); });
  return memory;
}
template <class Queue = queue> void async_free(sycl::detail::non_deduced<Queue> target, void *memory) {
  target.submit([&](handler &group) { async_free(group, memory); });
}

} // namespace ext::oneapi::experimental

FALX_END_NAMESPACE

template <> struct std::hash<sycl::ext::oneapi::experimental::memory_pool> : sycl::detail::hash_by_state {};
