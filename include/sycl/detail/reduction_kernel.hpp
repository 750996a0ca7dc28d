// Reductions in one launch: work-groups leave their results in scratch memory, and the last one to finish
// combines them. The order follows from their ids, so the result does not depend on which finishes when.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/reducer.hpp>

#include <falx/kernel_abi.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {

// What sycl::reduction returns. `Target` is a pointer, an accessor, or a span of `Count` elements.
template <class T, class Operation, bool HasIdentity, class Target, int Dimensions, std::size_t Count>
struct reduction_variable {
  static constexpr bool has_identity = HasIdentity;
  static constexpr std::size_t count = Count;
  using partial = partial_result<T, Operation, HasIdentity>;
  using reducer_type = reducer<T, Operation, Dimensions, reduction_variable>;

  Target target;
  std::conditional_t<HasIdentity, T, std::nullptr_t> identity;
  Operation operation;
  bool replaces; // the target's old value takes no part
};

// One work-item's part in one reduction.
template <class Variable> class running_reduction {
  using partial = typename Variable::partial;
  static constexpr std::size_t count = Variable::count;

public:
  static constexpr std::size_t scratch_bytes = sizeof(partial) * count;
  static_assert(alignof(partial) <= alignof(falx::reduction_scratch),
                "reductions align to 256 bytes at most");

  running_reduction(const Variable &variable, std::size_t scratch_offset)
      : variable_(variable), scratch_offset_(scratch_offset) {
    reset();
  }

  running_reduction(const running_reduction &) = delete;
  running_reduction &operator=(const running_reduction &) = delete;
  ~running_reduction() {} // NOLINT(modernize-use-equals-default): the union would delete it

  auto make_reducer() { return internals::make<typename Variable::reducer_type>(variable_, results); }

  void reset() {
    for (partial &result : results) put(&result, partial::initial(variable_.identity));
  }
  void absorb(std::uint32_t group) {
    for (std::size_t index = 0; index < count; ++index)
      results[index].merge(place_of(index, group), variable_.operation);
  }
  void publish(std::uint32_t group) const {
    for (std::size_t index = 0; index < count; ++index) put(&place_of(index, group), results[index]);
  }
  void combine_over_group() {
    const auto merged = [&](partial left, const partial &right) {
      left.merge(right, variable_.operation);
      return left;
    };
    for (partial &result : results)
      put(&result, detail::reduce(internals::make<group<1>>(nullptr), result, merged));
  }
  void store() {
    for (std::size_t index = 0; index < count; ++index) {
      auto &target = variable_.target[index];
      if (!variable_.replaces) results[index].add(target, variable_.operation);
      if (results[index].present()) target = results[index].get();
    }
  }

private:
  partial &place_of(std::size_t index, std::uint32_t group) const {
    const std::size_t places = falx::reduction_scratch::places_for(
        internals::make<sycl::group<3>>(nullptr).get_group_linear_range());
    char *start = static_cast<char *>(__falx_reduction_scratch()) + sizeof(falx::reduction_scratch);
    return reinterpret_cast<partial *>(start + scratch_offset_ * places)[index * places + group];
  }

  const Variable &variable_;
  std::size_t scratch_offset_;
  union { // the type need not have a default constructor
    partial results[count];
  };
};

template <class T> using device_atomic = atomic_ref<T, memory_order::acq_rel, memory_scope::device>;

// Leaves the group's results in its place, and returns whether all other groups have done so. The last of a
// run of groups combines theirs into the place of its first.
template <class... Running> bool publish_group(falx::reduction_scratch &scratch, Running &...running) {
  const auto items = internals::make<group<3>>(nullptr);
  const std::uint32_t own = items.get_group_linear_id();
  const std::uint32_t groups = items.get_group_linear_range();
  const std::uint32_t run = scratch.run_for(groups);
  (running.publish(own), ...);
  if (run > 1) {
    const std::uint32_t first = own - own % run;
    const std::uint32_t count = groups - first < run ? groups - first : run;
    if (++device_atomic<std::uint32_t>(scratch.slot_state[own / run]) < count) return false;
    scratch.slot_state[own / run] = 0;
    (running.reset(), ...);
    for (std::uint32_t next = 0; next < count; ++next) (running.absorb(first + next), ...);
    (running.publish(first), ...);
  }
  return ++device_atomic<std::uint32_t>(scratch.groups_done) == (groups - 1) / run + 1;
}

template <class... Running> void finish_reductions(Running &...running) {
  auto &scratch = *static_cast<falx::reduction_scratch *>(__falx_reduction_scratch());
  const auto items = internals::make<group<3>>(nullptr);
  (running.combine_over_group(), ...);
  const bool last = items.leader() && publish_group(scratch, running...);

  // On a CPU the leader gathers the results alone, and the other work-items are done.
  const bool alone = __falx_group_is_one_thread();
  if (!(alone ? last : broadcast(items, last, 0))) return;
  (running.reset(), ...);
  const std::uint64_t groups = items.get_group_linear_range();
  const std::uint64_t run = scratch.run_for(groups);
  for (std::uint64_t first = items.get_local_linear_id() * run; first < groups;
       first += (alone ? 1 : work_group_size()) * run)
    (running.absorb(first), ...);
  if (!alone) (running.combine_over_group(), ...);
  if (!items.leader()) return;
  (running.store(), ...);
  scratch.groups_done = 0;
}

// The arguments of a parallel_for with reductions: the variables, and last the kernel.
template <class First, class... Rest> struct reducing_kernel {
  using user_kernel = typename reducing_kernel<Rest...>::user_kernel;
  static constexpr std::size_t scratch_bytes =
      running_reduction<First>::scratch_bytes + reducing_kernel<Rest...>::scratch_bytes;

  explicit reducing_kernel(const First &variable, const Rest &...rest) : variable(variable), rest(rest...) {}

  // `iterate(kernel, reducers...)` calls the kernel for each of this work-item's indices.
  template <class Iterate, class... Running> void run(Iterate iterate, Running &...earlier) const {
    running_reduction<First> running(variable, reducing_kernel<Rest...>::scratch_bytes);
    rest.run(iterate, earlier..., running);
  }

  First variable;
  reducing_kernel<Rest...> rest;
};

template <class Kernel> struct reducing_kernel<Kernel> {
  using user_kernel = Kernel;
  static constexpr std::size_t scratch_bytes = 0;

  explicit reducing_kernel(const Kernel &kernel) : kernel(kernel) {}

  template <class Iterate, class... Running> void run(Iterate iterate, Running &...running) const {
    [&](auto &&...reducers) { iterate(kernel, reducers...); }(running.make_reducer()...);
    finish_reductions(running...);
  }

  Kernel kernel;
};

} // namespace detail

FALX_END_NAMESPACE
