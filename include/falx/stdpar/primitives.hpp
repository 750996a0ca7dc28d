// The few operations over indices that all algorithms are made of. Each tries the device, and then the host.
#pragma once

#include <falx/stdpar/device/reduce.hpp>
#include <falx/stdpar/device/scan.hpp>
#include <falx/stdpar/host/scan.hpp>
#include <falx/stdpar/policies.hpp>

#include <numeric>
#include <utility>

// An algorithm is inlined so that its wait stands in the program's function, where the plugin can drop it.
#define FALX_ALGORITHM [[gnu::always_inline]] inline

// Opens an algorithm whose first parameter is `policy`. The block that follows is its parallel form.
#define FALX_SERIAL_UNLESS(condition, reason, ...)                                                           \
  if constexpr (!(FALX_UNWRAP condition)) {                                                                  \
    ::falx::stdpar::note_serial(policy, __func__, reason);                                                   \
    return __VA_ARGS__;                                                                                      \
  } else if (!policy.begin(__func__)) {                                                                      \
    return __VA_ARGS__;                                                                                      \
  } else // NOLINT(readability-else-after-return)
#define FALX_PARALLEL_OVER(iterators, ...)                                                                   \
  FALX_SERIAL_UNLESS((::falx::stdpar::can_split<FALX_UNWRAP iterators>), ::falx::stdpar::cannot_split,       \
                     __VA_ARGS__)

namespace falx::stdpar {

inline constexpr const char *cannot_split = "its iterators have no random access, or lead to single bits";
inline constexpr const char *not_plain_data =
    "its iterators have a destructor, or its result is not plain data of at most 256 bytes";

inline constexpr const char *not_convertible = "its elements do not convert to the type of its result";

inline void note_serial(site policy, const char *name, const char *reason) {
  policy.fewest_for_threads = SIZE_MAX;
  if (policy.begin(name)) falx_stdpar_threads(&policy, nullptr, reason);
}

// An inclusive scan of `load(index)`. `seed` changes the first value. `store(index, before, sum)` gets the
// result at the index before as well, which for the first has no meaning.
template <class Load, class Seed, class Operation, class Store> struct scan_steps {
  Load load;
  Seed seed;
  Operation operation;
  Store store;
};
template <class... Parts> scan_steps(Parts...) -> scan_steps<Parts...>;

inline constexpr auto unchanged = [](auto value) { return value; };

// A copy constructor may touch any memory.
template <class... Parts> void wait_to_copy() {
  if constexpr (!(copies_as_bytes<Parts> && ...)) falx_stdpar_wait();
}

// The plugin knows these functions by their namespace. They may be called while earlier kernels are running,
// as they wait before the host touches anything. They may also leave a kernel running.
namespace start {

template <class Named, class Body>
[[gnu::noinline]] void each_index(const call &work, const Body &body) noexcept {
  wait_to_copy<Body>();
  if (work.count == 0) return;
  std::size_t threads = 0;
  if constexpr (suits_kernels<Body>) {
    const range_kernel<Body> kernel{body};
    const kernel_launch launch = stdpar::launch_of<Named>(kernel, work.count);
    if (falx_stdpar_launch(&work, &launch)) return;
    threads = falx_stdpar_threads(&work, launch.plan, nullptr);
  } else {
    threads = falx_stdpar_threads(&work, nullptr, not_plain_data);
  }
  stdpar::each_index_on_host(work.count, threads, body);
}

// There must be an element.
template <class T, class Named, class Load, class Operation, class Identity>
[[gnu::noinline]] T reduce(const call &work, const Load &load, const Operation &operation,
                           const Identity &identity) noexcept {
  wait_to_copy<Load, Operation>();
  const kernel_plan *plan = nullptr;
  if constexpr (reduces_on_device<T, Load, Operation>)
    if (auto sum = stdpar::reduce_on_device<T, Named>(work, work.count, load, operation, identity, plan))
      return *sum;
  const std::size_t threads = falx_stdpar_threads(&work, plan, plan ? nullptr : not_plain_data);
  return stdpar::reduce_on_host<T>(work.count, threads, load, operation);
}

// The first index that passes the test, or else the count. The device searches ever larger stretches.
template <class Test> [[gnu::noinline]] std::size_t find(const call &work, const Test &test) noexcept {
  wait_to_copy<Test>();
  if (work.count == 0) return 0;
  const kernel_plan *plan = nullptr;
  std::size_t begin = 0;
  if constexpr (suits_kernels<Test>) {
    const auto earlier = [](std::size_t left, std::size_t right) { return left < right ? left : right; };
    for (std::size_t stretch = 1 << 22;; stretch *= 8) {
      const auto load = [begin, test](std::size_t index) {
        return test(begin + index) ? begin + index : SIZE_MAX;
      };
      const std::size_t size = (std::min)(stretch, work.count - begin);
      const auto found =
          stdpar::reduce_on_device<std::size_t, Test>(work, size, load, earlier, SIZE_MAX, plan);
      if (!found) break;
      begin += size;
      if (*found != SIZE_MAX || begin == work.count) return (std::min)(*found, work.count);
    }
  }
  const std::size_t threads = falx_stdpar_threads(&work, plan, plan ? nullptr : not_plain_data);
  return stdpar::find_on_host(begin, work.count, threads, test);
}

template <class T, class Steps> [[gnu::noinline]] void scan(const call &work, const Steps &steps) noexcept {
  wait_to_copy<Steps>();
  if (work.count == 0) return;
  const char *reason = suits_tiles<T> ? not_plain_data : unsuited_for_tiles;
  if constexpr (suits_tiles<T> && suits_kernels<Steps>) {
    if (stdpar::scan_on_device<T>(work, steps)) return;
    reason = nullptr;
  }
  stdpar::scan_on_host<T>(work.count, falx_stdpar_threads(&work, nullptr, reason), steps);
}

} // namespace start

// `Named` is the program's function object, if there is one.
template <class Named = void, class Body>
FALX_ALGORITHM void each_index(const site &policy, std::size_t count, const Body &body) {
  start::each_index<std::conditional_t<std::is_class_v<Named>, Named, Body>>(policy.over(count), body);
  falx_stdpar_wait();
}

template <class T, class Named, class Load, class Operation, class Identity = std::nullptr_t>
FALX_ALGORITHM T reduce_indices(const site &policy, std::size_t count, const Load &load,
                                const Operation &operation, const Identity &identity = nullptr) {
  return start::reduce<T, std::conditional_t<std::is_class_v<Named>, Named, Load>>(policy.over(count), load,
                                                                                   operation, identity);
}

template <class Test>
FALX_ALGORITHM std::size_t find_index(const site &policy, std::size_t count, const Test &test) {
  const std::size_t found = start::find(policy.over(count), test);
  falx_stdpar_wait();
  return found;
}

template <class T, class Steps>
FALX_ALGORITHM void scan_indices(const site &policy, std::size_t count, const Steps &steps) {
  start::scan<T>(policy.over(count), steps);
  falx_stdpar_wait();
}

// Calls `place(index, is_kept, kept_before)` for each index, and returns how many are kept.
template <class Keep, class Place>
FALX_ALGORITHM std::size_t select_indices(const site &policy, std::size_t count, const Keep &keep,
                                          const Place &place) {
  if (count == 0) return 0;
  std::size_t own = 0;
  auto *total = static_cast<std::size_t *>(falx_stdpar_result());
  if (!total) total = &own;
  const auto load = [keep](std::size_t index) -> std::size_t { return keep(index) ? 1 : 0; };
  const auto store = [place, total, count](std::size_t index, std::size_t before, std::size_t sum) {
    if (index == 0) before = 0;
    place(index, sum != before, before);
    if (index + 1 == count) *total = sum;
  };
  stdpar::scan_indices<std::size_t>(policy, count,
                                    scan_steps{load, unchanged, std::plus<std::size_t>(), store});
  return *total;
}

} // namespace falx::stdpar

namespace std {
namespace __stdpar = ::falx::stdpar;
} // namespace std
