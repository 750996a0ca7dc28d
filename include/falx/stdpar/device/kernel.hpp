// Where the algorithms' kernels start, and what they have in common.
//
// The plugin knows `kernel_entry` by its name. It gives such a kernel a plan in place of compile errors.
#pragma once

#include <falx/stdpar/operands.hpp>
#include <sycl/detail/collectives.hpp>

#include <falx/kernel_abi.hpp>

namespace falx::stdpar {

using sycl::detail::shuffle;

// The elements need not be assignable, and local memory holds no objects to assign to.
template <class T> void overwrite(T *place, T value) { stdpar::construct(*place, value); }

// It belongs to the place of the call, and is aligned for wide accesses.
template <class T, std::size_t Count> T *local_array() {
  constexpr std::size_t alignment = alignof(T) > 16 ? alignof(T) : 16;
  return static_cast<T *>(__falx_static_local_memory(sizeof(T) * Count, alignment));
}

template <class Kernel> inline constexpr char kernel_tag = 0;

// `Named` gives the kernel its name in traces.
template <class Name, class Named, launch_kind Kind, int Dimensions, class Kernel>
[[gnu::used]] FALX_ANNOTATE("falx.kernel")
    FALX_ANNOTATE("falx.algorithm") void kernel_entry(const Kernel &kernel) {
  __falx_name_kernel(&kernel_tag<Kernel>);
  kernel();
}

// Of `count` work-groups, or of a range of that many indices if the kernel has no group size.
template <class Named = void, class Kernel> kernel_launch launch_of(const Kernel &kernel, std::size_t count) {
  using named = std::conditional_t<std::is_class_v<Named>, Named, Kernel>;
  constexpr std::size_t group_size = Kernel::group_size;
  constexpr launch_kind kind = group_size ? launch_kind::nd_range : launch_kind::range;
  return {__falx_kernel(reinterpret_cast<void (*)()>(&kernel_entry<void, named, kind, 1, Kernel>)),
          __falx_kernel_plan(reinterpret_cast<void (*)()>(&kernel_entry<void, named, kind, 1, Kernel>)),
          &kernel,
          group_size ? count * group_size : count,
          group_size,
          0};
}

// These are for a kernel that has work-groups, or is one of several.
template <class Named = void, class Kernel> bool is_accepted(const call &work, const Kernel &kernel) {
  const kernel_launch launch = stdpar::launch_of<Named>(kernel, 1);
  return falx_stdpar_accepts(&work, &launch);
}
template <class Named = void, class Kernel> bool launch_accepted(const Kernel &kernel, std::size_t count) {
  const kernel_launch launch = stdpar::launch_of<Named>(kernel, count);
  return falx_stdpar_launch(nullptr, &launch);
}

// The plugin relies on this layout to follow a range kernel's pointers into its items.
struct item_context {
  const void *kernel;
  void *variable; // in private memory
};

template <class Kernel, class Variable> void visit_index(void *context, uint64_t index, uint64_t, uint64_t) {
  const item_context &own = *static_cast<item_context *>(context);
  static_cast<const Kernel *>(own.kernel)->item(index, static_cast<Variable *>(own.variable));
}

// Calls `kernel.item(index, variable)` for each index that falls to this work-item.
template <class Kernel, class Variable> void visit_indices(const Kernel &kernel, Variable *variable) {
  item_context context{&kernel, variable};
  __falx_for_each_item(1, &visit_index<Kernel, Variable>, &context);
}

template <class Body> struct range_kernel {
  static constexpr uint32_t group_size = 0;

  void operator()() const { stdpar::visit_indices(*this, static_cast<void *>(nullptr)); }
  void item(std::size_t index, void *) const { body(index); }

  Body body;
};

// A relaxed atomic operation.
template <atomic_operation Operation, atomic_scope Scope = atomic_scope::device, class Word>
Word atomically(Word *address, uint64_t operand = 0) {
  return static_cast<Word>(__falx_atomic(Operation, sizeof(Word) == 4 ? atomic_type::u32 : atomic_type::u64,
                                         address, operand, atomic_order::relaxed, Scope));
}

// Work-groups take tiles in the order in which they start, so a group may wait for those of earlier tiles.
// It has a barrier.
template <class Word> uint32_t take_tile(Word *counter) {
  uint32_t *taken = local_array<uint32_t, 1>();
  if (__falx_local_id(0) == 0) *taken = stdpar::atomically<atomic_operation::add>(counter, 1);
  __falx_group_barrier();
  return *taken;
}

// Combines the values of this lane and all earlier ones.
template <class T, class Operation> T scan_lanes(T value, const Operation &operation) {
  const uint32_t lane = __falx_local_id(0) % __falx_sub_group_capacity();
  for (uint32_t distance = 1; distance < __falx_sub_group_capacity(); distance *= 2) {
    const T earlier = stdpar::shuffle(value, lane - distance);
    if (lane >= distance) stdpar::overwrite(&value, operation(earlier, value));
  }
  return value;
}

// Fills the first `count` places of a tile in local memory. A whole tile has all its loads in flight
// together.
template <uint32_t GroupSize, uint32_t Items, class T, class Load>
void load_tile(T *tile, uint32_t count, const Load &load) {
  const uint32_t own = __falx_local_id(0);
  if (count == GroupSize * Items) {
    slot<T> loaded[Items];
#pragma unroll
    for (uint32_t item = 0; item < Items; ++item)
      stdpar::overwrite(&loaded[item].value, load(item * GroupSize + own));
#pragma unroll
    for (uint32_t item = 0; item < Items; ++item)
      stdpar::overwrite(tile + item * GroupSize + own, loaded[item].value);
  } else {
#pragma nounroll
    for (uint32_t place = own; place < count; place += GroupSize)
      stdpar::overwrite(tile + place, load(place));
  }
  __falx_group_barrier();
}

// Calls `visit` for the first `count` places of a tile, with neighbouring work-items at neighbouring places.
template <uint32_t GroupSize, uint32_t Items, class Visit>
void visit_tile(uint32_t count, const Visit &visit) {
  const uint32_t own = __falx_local_id(0);
  if (count == GroupSize * Items) {
#pragma unroll
    for (uint32_t item = 0; item < Items; ++item) visit(item * GroupSize + own);
  } else {
#pragma nounroll
    for (uint32_t place = own; place < count; place += GroupSize) visit(place);
  }
}

// How many of `count` elements are in the tile that starts at `start`.
inline uint32_t elements_in_tile(std::size_t count, std::size_t start, uint32_t tile_size) {
  return count - start < tile_size ? static_cast<uint32_t>(count - start) : tile_size;
}

// Elements that pass through tiles in local memory.
template <class T> inline constexpr bool suits_tiles = copies_as_bytes<T> && sizeof(T) <= 64;
inline constexpr const char *unsuited_for_tiles = "its elements are not plain data of at most 64 bytes";

// The elements of each work-item in a tile. An odd number keeps neighbours in different banks.
template <class T> constexpr uint32_t items_within(std::size_t bytes, std::size_t most) {
  return static_cast<uint32_t>((std::clamp<std::size_t>(bytes / sizeof(T), 1, most) - 1) | 1);
}

} // namespace falx::stdpar
