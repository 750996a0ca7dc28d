#include "runtime/programs/fact_gatherer.hpp"

#include "abi/gpu_kernel.hpp"
#include "runtime/memory/usm.hpp"

namespace falx::runtime {
namespace {

constexpr uint64_t word = sizeof(uint64_t);
constexpr uint64_t widest_access = 16;
constexpr size_t most_pointers = 32;

class fact_gatherer {
public:
  fact_gatherer(const kernel_launch &launch, const argument_block &arguments, launch_facts &found)
      : launch_(launch), arguments_(arguments), block_(arguments.launch()), functor_(arguments.functor()),
        found_(found), facts_(found.all) {}

  void add_all(const device &target, std::span<const functor_field> promoted) {
    const kernel_description &kernel = launch_.code->description();
    facts_.reserve(24 + 2 * (kernel.fields.size() + kernel.accessors.size() + promoted.size()));
    add_configuration(target);
    found_.configuration_count = facts_.size();
    add_ranges_and_captures(promoted);
  }

private:
  void add_configuration(const device &target) {
    add_words(block_.group_size, 3);
    add_words(&block_.ids_fit_in_int, 1);
    add_words(&block_.grid_covers_range, 1);
    if (target.engine().fits_one_grid(block_)) add_words(block_.group_base, 3);
    if (std::ranges::max(block_.global_offset) == 0) add_words(block_.global_offset, 3);
    for (const accessor_position &accessor : launch_.code->description().accessors) {
      if (accessor.local_dimensions == 0) continue;
      add_words(functor_ + accessor.offset, 1);
      // The slowest extent takes no part in indexing, so one variant serves all its values.
      add_words(functor_ + accessor.offset + sizeof(accessor_slot) + word, accessor.local_dimensions - 1);
    }
    for (const used_constant &constant : launch_.code->arguments().used)
      if (constant.variable_bytes == 0) // an address differs from run to run
        add_words(arguments_.data() + constant.offset, (constant.bytes + word - 1) / word);
  }

  void add_ranges_and_captures(std::span<const functor_field> promoted) {
    add_words(block_.global_size, 3);
    add_words(block_.group_count, 3);
    const kernel_description &kernel = launch_.code->description();
    for (const functor_field &field : kernel.fields) add_field(functor_ + field.offset, field);
    for (const functor_field &field : promoted) add_field(arguments_.data() + field.offset, field);
    if (pointer_count_ > 0) measure_allocations(std::span(allocations_, pointer_count_), extents_);
    const size_t usm_count = pointer_count_;
    for (size_t index = 0; index < launch_.buffers.size(); ++index)
      if (launch_.buffers[index].storage)
        add_pointer(functor_ + kernel.accessors[index].offset, launch_.buffers[index].storage);
    add_allocations(usm_count);
    for (size_t index = 0; index < usm_count; ++index)
      if (const auto [bytes, kind] = extents_[index]; kind == memory_kind::host)
        found_.host_pointers.emplace_back(pointer_offsets_[index], bytes, fact_kind::host_bytes);
  }

  void add_field(const std::byte *place, const functor_field &field) {
    const uint64_t bits = read(place, field.bytes);
    if (field.is_pointer && bits != 0)
      add_pointer(place, reinterpret_cast<const void *>(bits));
    else
      facts_.emplace_back(offset_of(place), bits, fact_kind::value, field.bytes);
  }

  static uint64_t read(const void *place, size_t bytes) {
    uint64_t bits = 0;
    std::memcpy(&bits, place, bytes);
    return bits;
  }

  uint64_t offset_of(const void *place) const {
    return static_cast<const std::byte *>(place) - arguments_.data();
  }

  void add_words(const void *first, size_t count) {
    for (const auto *place = static_cast<const std::byte *>(first); count-- > 0; place += word)
      facts_.emplace_back(offset_of(place), read(place, word));
  }

  void add_pointer(const std::byte *place, const void *allocation) {
    if (read(place, word) % widest_access == 0)
      facts_.emplace_back(offset_of(place), widest_access, fact_kind::alignment);
    if (pointer_count_ == most_pointers) return;
    pointer_offsets_[pointer_count_] = offset_of(place);
    allocations_[pointer_count_++] = allocation;
  }

  // An allocation is numbered by the offset of the first pointer to it. A pointer into the middle of one gets
  // no number, as it may be an offset pointer that leads to another.
  void add_allocations(size_t usm_count) {
    for (size_t index = 0; index < pointer_count_; ++index) {
      if (index < usm_count && extents_[index].bytes == 0) continue;
      const size_t first = std::ranges::find(allocations_, allocations_[index]) - allocations_;
      const allocation_fact fact{static_cast<uint32_t>(pointer_offsets_[first]),
                                 index < usm_count
                                     ? static_cast<uint32_t>(std::bit_width(extents_[index].bytes) - 1)
                                     : allocation_fact::any_size};
      facts_.emplace_back(pointer_offsets_[index], std::bit_cast<uint64_t>(fact), fact_kind::allocation);
    }
  }

  const kernel_launch &launch_;
  const argument_block &arguments_;
  const launch_block &block_;
  const std::byte *functor_;
  launch_facts &found_;
  fact_list &facts_;
  size_t pointer_count_ = 0;
  uint64_t pointer_offsets_[most_pointers];
  const void *allocations_[most_pointers];
  allocation_extent extents_[most_pointers];
};

// An allocation ends within a page, and so can be read up to a multiple of its alignment.
void allow_staging(launch_facts &facts) {
  for (const known_word &each : facts.host_pointers)
    facts.all.emplace_back(
        each.offset, std::min(each.value + -each.value % allocation_alignment, most_staged_bytes), each.kind);
}

} // namespace

launch_facts facts_of(const device &target, const kernel_launch &launch) {
  launch_facts facts;
  if (!specialises()) return facts;
  fact_gatherer(launch, launch.arguments, facts).add_all(target, {});
  if (target.facts().backend == backend_kind::cuda &&
      launch.local_bytes + most_static_local_bytes <= target.facts().local_memory_bytes)
    allow_staging(facts);
  return facts;
}

launch_facts facts_of(const device &target, const kernel_launch &launch, const argument_block &arguments,
                      const promotion_plan &plan) {
  launch_facts facts;
  fact_gatherer(launch, arguments, facts).add_all(target, plan.fields);
  return facts;
}

} // namespace falx::runtime
