// Reductions in one launch: work-groups leave their results in scratch memory, and the last one to finish
// combines them.
#pragma once

#include <sycl/atomic_ref.hpp>
#include <sycl/reducer.hpp>

#include <falx/kernel_abi.hpp>

FALX_BEGIN_NAMESPACE

namespace detail {

// What sycl::reduction returns. `Target` is a pointer or an accessor.
template <class T, class Operation, bool HasIdentity, class Target> struct reduction_variable {
  using partial = partial_result<T, Operation, HasIdentity>;
  using reducer_type = reducer<T, Operation, 0, reduction_variable>;

  Target target;
  std::conditional_t<HasIdentity, T, std::nullptr_t> identity;
  Operation operation;
  bool replaces; // the target's old value takes no part
};

// One work-item's part in one reduction.
template <class Variable> class running_reduction {
  using partial = typename Variable::partial;

public:
  static constexpr std::size_t scratch_bytes = sizeof(partial);
  static_assert(alignof(partial) <= alignof(falx::reduction_scratch),
                "reductions align to 256 bytes at most");

  running_reduction(const Variable &variable, std::size_t scratch_offset)
      : variable_(variable), scratch_offset_(scratch_offset), result_(partial::initial(variable.identity)) {}

  auto make_reducer() { return internals::make<typename Variable::reducer_type>(variable_, result_); }
  void reset() { result_ = partial::initial(variable_.identity); }
  void absorb(std::uint32_t slot) { result_.merge(slots()[slot], variable_.operation); }
  void publish(std::uint32_t slot) const { put(slots() + slot, result_); }

  void combine_in_leader() {
    result_ = reduce_to_leader(internals::make<group<1>>(), result_, [&](partial left, const partial &right) {
      left.merge(right, variable_.operation);
      return left;
    });
  }

  void store() {
    auto &target = variable_.target[0];
    if (!variable_.replaces) result_.add(target, variable_.operation);
    if (result_.present()) target = result_.get();
  }

private:
  partial *slots() const {
    char *results = static_cast<char *>(__falx_reduction_scratch()) + sizeof(falx::reduction_scratch);
    return reinterpret_cast<partial *>(results + scratch_offset_ * falx::reduction_scratch::slot_count);
  }

  const Variable &variable_;
  std::size_t scratch_offset_;
  partial result_;
};

template <class T> using device_atomic = atomic_ref<T, memory_order::acq_rel, memory_scope::device>;

// Leaves the group's results in its slot, and returns whether all other groups have done so.
template <class... Running> bool publish_group(falx::reduction_scratch &scratch, Running &...running) {
  enum : std::uint32_t { empty, locked, full };
  const auto items = internals::make<group<3>>();
  const std::uint32_t slot = items.get_group_linear_id() % scratch.slot_count;
  const bool slots_are_shared = items.get_group_linear_range() > scratch.slot_count;
  const device_atomic<std::uint32_t> state(scratch.slot_state[slot]);
  if (slots_are_shared) {
    std::uint32_t found = locked;
    while (found == locked) found = state.exchange(locked, memory_order::acquire);
    if (found == full) (running.absorb(slot), ...);
  }
  (running.publish(slot), ...);
  if (slots_are_shared) state.store(full);
  return ++device_atomic<std::uint64_t>(scratch.groups_done) == items.get_group_linear_range();
}

template <class... Running> void finish_reductions(Running &...running) {
  auto &scratch = *static_cast<falx::reduction_scratch *>(__falx_reduction_scratch());
  const auto items = internals::make<group<3>>();
  (running.combine_in_leader(), ...);
  const bool last = items.leader() && publish_group(scratch, running...);

  // On a CPU the leader gathers the slots alone, and the other work-items are done.
  const bool alone = __falx_group_is_one_thread();
  if (!(alone ? last : broadcast(items, last, 0))) return;
  (running.reset(), ...);
  const std::uint64_t groups = items.get_group_linear_range();
  for (std::uint32_t slot = items.get_local_linear_id(); slot < groups && slot < scratch.slot_count;
       slot += alone ? 1 : work_group_size()) {
    (running.absorb(slot), ...);
    scratch.slot_state[slot] = 0;
  }
  if (!alone) (running.combine_in_leader(), ...);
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
