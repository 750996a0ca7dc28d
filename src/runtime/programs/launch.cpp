#include "runtime/programs/launch.hpp"

#include "abi/amd_kernel.hpp"
#include "device/error.hpp"
#include "device/trace.hpp"
#include "runtime/memory/usm.hpp"
#include "runtime/programs/fact_gatherer.hpp"
#include "runtime/programs/group_limits.hpp"
#include "runtime/programs/preparation.hpp"
#include "runtime/programs/residency.hpp"

#include <sycl/detail/boundary.hpp>

#include <optional>

namespace falx::runtime {
namespace {

// Nothing if it overflows.
std::optional<uint64_t> volume(const uint64_t (&extents)[3]) {
  uint64_t product = 0;
  if (std::ranges::count(extents, 0) > 0) return 0;
  if (__builtin_mul_overflow(extents[0], extents[1], &product) ||
      __builtin_mul_overflow(product, extents[2], &product))
    return std::nullopt;
  return product;
}

// In SYCL's order, as in "32x64".
std::string spell(const uint64_t (&extents)[3], unsigned dimensions) {
  std::string text;
  while (dimensions--) text.append(std::to_string(extents[dimensions])).append(dimensions ? "x" : "");
  return text;
}

std::optional<group_extents> required_group_size(const device &target, const kernel_launch &launch) {
  return runtime::required_group_size(launch.code->description_on(target), launch.dimensions);
}

// Gives a hierarchical launch the sizes of an nd_range. Programs that name no size count on global ids being
// group ids.
void spread_groups(const device &target, kernel_launch &launch) {
  launch_block &block = launch.arguments.launch();
  if (std::ranges::count(block.group_size, 0) == launch.dimensions) {
    std::ranges::copy(required_group_size(target, launch).value_or(std::array<uint64_t, 3>{1, 1, 1}),
                      block.group_size);
  }
  for (int dimension = 0; dimension < 3; ++dimension)
    if (__builtin_mul_overflow(block.global_size[dimension], block.group_size[dimension],
                               &block.global_size[dimension]))
      fail(error_kind::nd_range, launch.code->label(),
           ": its work-groups have more items than a size_t can count.");
}

void check_groups(const device &target, const kernel_launch &launch) {
  const launch_block &block = launch.arguments.launch();
  const device_facts &facts = target.facts();
  const auto refuse = [&](const auto &...why) {
    fail(error_kind::nd_range, launch.code->label(), ": work-group size ",
         spell(block.group_size, launch.dimensions), why...);
  };
  if (const auto required = required_group_size(target, launch);
      required && !std::ranges::equal(*required, block.group_size))
    refuse(" is not the ",
           join(launch.code->description_on(target).group_size, "x",
                [](uint64_t size) { return std::to_string(size); }),
           " that its reqd_work_group_size attribute requires, on ", target.label(),
           ". Launch it with that local range, or remove the attribute.");
  if (const auto items = volume(block.group_size); !items || *items > facts.max_group_size)
    refuse(launch.dimensions > 1 && items ? concat(" = ", *items) : "", " exceeds the limit of ",
           facts.max_group_size, " on ", target.label(),
           ". Use a smaller local range; info::device::max_work_group_size gives the limit.");
  for (unsigned dimension = 0; dimension < launch.dimensions; ++dimension) {
    const uint64_t size = block.group_size[dimension];
    const unsigned sycl_dimension = launch.dimensions - 1 - dimension;
    if (size == 0 || block.global_size[dimension] % size != 0)
      refuse(" does not divide the global range ", spell(block.global_size, launch.dimensions),
             " in dimension ", sycl_dimension, ", on ", target.label(),
             ". Round the global range up to a multiple of the local range, and skip the extra items in the "
             "kernel.");
    if (size > facts.max_group_extent[dimension])
      refuse(" exceeds the limit of ", facts.max_group_extent[dimension], " in dimension ", sycl_dimension,
             " on ", target.label(),
             ". Put the large extent last; info::device::max_work_item_sizes gives the limits.");
  }
}

void check_group_properties(const device &target, const kernel_launch &launch) {
  const kernel_description &kernel = launch.code->description_on(target);
  if (kernel.max_group_size.empty() && kernel.max_group_items == UINT64_MAX) return;
  const launch_block &block = launch.arguments.launch();
  if (volume(block.group_size) > kernel.max_group_items ||
      !std::ranges::equal(block.group_size, largest_extents(kernel, target), std::less_equal()))
    fail(error_kind::nd_range, launch.code->label(), ": work-group size ",
         spell(block.group_size, launch.dimensions), " exceeds its ", kernel.attributes,
         ". Use a smaller local range, or change the property.");
}

void check_progress(const device &target, const kernel_launch &launch, uint32_t needed) {
  if (const uint32_t missing = needed & ~target.facts().progress)
    fail(error_kind::feature_not_supported, launch.code->label(), " requires forward progress of its ",
         missing & progress::of_sub_groups ? "sub-groups" : "work-items", ", which ", target.label(),
         " does not guarantee. The queries work_item_progress_capabilities and "
         "sub_group_progress_capabilities tell in advance.");
  if (!(needed & progress::of_sub_groups) || target.facts().backend != backend_kind::hip) return;
  if (const uint32_t wave = wave_size_of(target.facts().architecture);
      launch.code->sub_group_size_on(target) < wave)
    fail(error_kind::feature_not_supported, launch.code->label(),
         " requires forward progress of sub-groups that share a wave, which ", target.label(),
         " cannot give. Require sub-groups of ", wave, ", or of no size.");
}

void check_residency(device &target, const kernel_launch &launch) {
  const launch_block &block = launch.arguments.launch();
  const uint64_t most =
      resident_groups(*launch.code, target, volume(block.group_size).value_or(1), launch.local_bytes);
  if (const uint64_t groups = volume(block.group_count).value_or(UINT64_MAX); groups > most)
    fail(error_kind::nd_range, launch.code->label(), ": its ", groups,
         " work-groups must all run at once, and ", target.label(), " holds ", most,
         ". Launch fewer; the kernel's query max_num_work_groups gives the limit.");
}

void check_local_memory(const device &target, const kernel_launch &launch, uint64_t static_bytes) {
  const uint64_t limit = target.facts().local_memory_bytes;
  if (launch.local_bytes <= limit - std::min(limit, static_bytes)) return;
  fail(error_kind::memory_allocation, launch.code->label(), ": ", launch.local_bytes,
       " bytes of local accessors",
       static_bytes ? concat(" and ", static_bytes, " bytes for group algorithms and group-scope variables")
                    : "",
       " exceed the limit of ", limit, " on ", target.label(),
       ". Use less local memory; info::device::local_mem_size gives the limit.");
}

uint64_t private_bytes_of_group(const program &code, const launch_block &block) {
  return code.group_private_bytes ? code.group_private_bytes
                                  : code.private_bytes * volume(block.group_size).value_or(1);
}

void check_private_memory(const device &target, const kernel_launch &launch, const program &code) {
  const auto check = [&](uint64_t bytes, uint64_t limit, const char *unit) {
    if (bytes > limit)
      fail(error_kind::memory_allocation, launch.code->label(), ": ", bytes,
           " bytes of private memory for each ", unit, " exceed the limit of ", limit, " on ", target.label(),
           ". Keep large arrays in USM or in a buffer.");
  };
  check(code.private_bytes, target.facts().max_private_bytes, "work-item");
  check(private_bytes_of_group(code, launch.arguments.launch()), target.facts().max_group_private_bytes,
        "work-group");
}

void choose_groups(const device &target, kernel_launch &launch, bool empty, uint64_t most_group_items,
                   uint64_t most_group_indices, uint32_t shape) {
  launch_block &block = launch.arguments.launch();
  if (launch.kind == launch_kind::range) {
    target.engine().divide_range(block,
                                 {launch.reduction_bytes > 0 && launch.streams.empty(),
                                  !launch.streams.empty(), most_group_items, most_group_indices, shape});
  } else {
    // An empty reduction still needs one work-item, to store its result.
    if (empty || launch.kind == launch_kind::single_task) std::ranges::fill(block.group_size, 1);
    for (int dimension = 0; dimension < 3; ++dimension)
      block.group_count[dimension] = empty ? 1 : block.global_size[dimension] / block.group_size[dimension];
  }
  // A range kernel's last group can reach past the range.
  constexpr uint64_t largest = (uint64_t{1} << 31) - 4096;
  block.ids_fit_in_int = std::ranges::max(block.global_size) <= largest;
}

bool fits(const device &target, const program &code, const launch_block &block, uint64_t local_bytes) {
  const device_facts &limits = target.facts();
  return code.private_bytes <= limits.max_private_bytes &&
         private_bytes_of_group(code, block) <= limits.max_group_private_bytes &&
         code.static_local_bytes + local_bytes <= limits.local_memory_bytes &&
         volume(block.group_size) <= code.max_group_size;
}

// On narrow threads, a variant takes local memory that the generic code does without.
const program &smallest_code(const device &target, variants &forms, const launch_facts &facts,
                             uint64_t local_bytes) {
  const auto has_room = [&](const program &code) {
    return code.static_local_bytes + local_bytes <= target.facts().local_memory_bytes;
  };
  const program &smallest = forms.smallest(facts);
  return has_room(smallest) || !has_room(forms.generic()) ? smallest : forms.generic();
}

promoter promoter_for(device &target, const kernel_launch &launch, promotion &forms, uint64_t items) {
  const kernel_launch outline{
      .code = launch.code, .buffers = launch.buffers, .local_bytes = launch.local_bytes};
  return [&target, &forms, outline, items](const argument_block &plain) {
    auto promoted =
        forms.promote(plain, items, [&](const argument_block &arguments, const promotion_plan &plan) {
          return facts_of(target, outline, arguments, plan);
        });
    if (promoted && !fits(target, *promoted->code, promoted->arguments.launch(), outline.local_bytes))
      promoted.reset();
    return promoted;
  };
}

// Null where the work-groups could change the result, or where the launch is too small for them to matter.
range_shapes *shapes_for(device &target, const kernel_launch &launch, uint64_t items) {
  constexpr uint64_t fewest_items = 4096;
  const bool is_free =
      launch.kind == launch_kind::range && launch.reduction_bytes == 0 && launch.streams.empty();
  return is_free && items >= fewest_items && specialises() && target.engine().range_shapes() > 1
             ? &launch.code->shapes_on(target)
             : nullptr;
}

// `is_final` says whether a launch like this one would get the same code and work-groups, and nothing else.
const program &choose_code(device &target, kernel_launch &launch, uint64_t items, bool &is_final) {
  const launch_block &block = launch.arguments.launch();
  variants &forms = launch.code->variants_on(target);
  if (forms.is_first_launch()) guess_kernels_near(*launch.code, target);
  uint64_t most_group_indices = forms.most_group_indices();
  range_shapes *shapes = shapes_for(target, launch, items);
  const uint32_t shape = shapes ? shapes->best_for(block) : 0;
  const auto choose = [&](uint64_t most_group_items) -> const program & {
    choose_groups(target, launch, items == 0, most_group_items, most_group_indices, shape);
    if (launch.reduction_bytes > 0 && volume(block.group_count) > UINT32_MAX)
      fail(error_kind::nd_range, launch.code->label(), ": a reduction has at most ", UINT32_MAX,
           " work-groups. Use larger ones.");
    // Other variants have other numbers of registers, and so of resident groups.
    if (launch.is_cooperative) return forms.generic();
    const launch_facts facts = facts_of(target, launch);
    promotion *promoted = facts.host_pointers.empty() || launch.code->linker() || launch.is_replayed
                              ? nullptr
                              : &launch.code->promotion_on(target);
    // The plan is then made while the launch waits for its own code.
    if (promoted) promoted->seek_plan(facts, items);
    const chosen_code chosen = forms.choose(facts, items);
    launch.better = chosen.better;
    launch.promote =
        promoted && promoted->applies(facts) ? promoter_for(target, launch, *promoted, items) : nullptr;
    is_final = !promoted && !chosen.better;
    if (shapes && shape == 0 && !promoted && !launch.is_replayed && chosen.code->suits_any_groups) {
      is_final = is_final && shapes->is_settled(block) && shapes->best_for(block) == 0;
      timed_launch other = shapes->try_other(
          launch.arguments.launch(), [&] { return facts_of(target, launch); }, chosen.better != nullptr);
      launch.timer = std::move(other.timer);
      if (other.code) return *other.code;
    }
    // Whether a launch is refused must not depend on which code happens to be ready.
    return fits(target, *chosen.code, block, launch.local_bytes)
               ? *chosen.code
               : smallest_code(target, forms, facts, launch.local_bytes);
  };
  const program *code = &choose(UINT64_MAX);
  if (code->most_group_indices < most_group_indices) {
    most_group_indices = code->most_group_indices;
    code = &choose(UINT64_MAX);
  }
  const uint64_t room = target.facts().max_group_private_bytes;
  if (launch.kind != launch_kind::range || private_bytes_of_group(*code, block) <= room) return *code;
  return choose(std::max<uint64_t>(room / code->private_bytes, 1));
}

// Returns the number of work-items.
uint64_t check_sizes(device &target, kernel_launch &launch) {
  if (launch.kind == launch_kind::hierarchical) spread_groups(target, launch);
  launch_block &block = launch.arguments.launch();
  const std::optional<uint64_t> items = volume(block.global_size);
  if (!items)
    fail(error_kind::nd_range, launch.code->label(), ": the range ",
         spell(block.global_size, launch.dimensions), " has more items than a size_t can count.");
  const bool empty = *items == 0;
  if (empty && launch.reduction_bytes == 0) return 0;
  const kernel_description &kernel = launch.code->description_on(target);
  if (launch.kind == launch_kind::nd_range && block.group_size[0] == sycl::detail::automatic_group_size)
    std::ranges::copy(choose_group_size(kernel, target, block, launch.dimensions), block.group_size);
  if (!empty && launch.kind >= launch_kind::nd_range) {
    check_groups(target, launch);
    check_group_properties(target, launch);
  }
  check_progress(target, launch, kernel.progress);
  launch.is_cooperative = kernel.progress & progress::of_work_groups && launch.kind >= launch_kind::nd_range;
  check_local_memory(target, launch, 0);
  if (launch.arguments.size() - sizeof(launch_block) > target.facts().max_functor_bytes)
    fail(error_kind::kernel_argument, launch.code->label(), ": its ", launch.code->description().functor_size,
         " bytes of captures exceed the limit of ", target.facts().max_functor_bytes, " on ", target.label(),
         ". Pass large data through a buffer or USM.");
  return *items;
}

const program *prepare_anew(device &target, kernel_launch &launch, bool &is_final) {
  const uint64_t items = check_sizes(target, launch);
  if (items == 0 && launch.reduction_bytes == 0) return nullptr;
  const launch_block &block = launch.arguments.launch();
  const program &code = choose_code(target, launch, items, is_final);
  check_private_memory(target, launch, code);
  check_local_memory(target, launch, code.static_local_bytes);
  if (volume(block.group_size) > code.max_group_size)
    fail(error_kind::nd_range, launch.code->label(), ": its registers allow work-groups of ",
         code.max_group_size, " work-items on ", target.label(), ", not ",
         spell(block.group_size, launch.dimensions), ". Use a smaller local range.");
  if (launch.is_cooperative) check_residency(target, launch);
  return &code;
}

const program *prepare_or_recall(device &target, kernel_launch &launch) {
  constexpr size_t most_buffers = 16;
  bool is_final = false;
  // A graph shows its launches to their history, and is prepared only now and then.
  if (launch.is_replayed || !specialises() || !launch.streams.empty() || launch.buffers.size() > most_buffers)
    return prepare_anew(target, launch, is_final);

  const void *buffers[most_buffers];
  std::ranges::transform(launch.buffers, buffers, &buffer_argument::storage);
  const launch_outline outline{&target, launch.arguments.launch(), launch.local_bytes,
                               std::span(buffers, launch.buffers.size()), usm_generation()};
  launch_memo &memo = launch.code->memo();
  if (const program *code = memo.recall(outline, launch.arguments)) return code;
  const program *code = prepare_anew(target, launch, is_final);
  if (is_final && memo.wants_another())
    memo.remember(outline, launch.arguments, *launch.code, launch.code->variants_on(target), *code);
  return code;
}

// A driver's call has these behind pointers, and in its own order of dimensions.
[[gnu::cold]] void log_ranges(const device &target, const kernel_launch &launch) {
  const launch_block &block = launch.arguments.launch();
  const auto part = [&](bool applies, const char *name, const uint64_t (&extents)[3]) {
    return applies ? concat(", ", name, ' ', spell(extents, launch.dimensions)) : "";
  };
  const bool has_groups = launch.kind > launch_kind::range || volume(block.group_size) > 1;
  trace::log(trace::calls, "launch of ", launch.code->label(), " on ", target.selector(),
             launch.kind == launch_kind::single_task ? ", a single task" : "",
             part(launch.kind != launch_kind::single_task, "global range", block.global_size),
             part(has_groups, "local range", block.group_size),
             part(std::ranges::max(block.global_offset) > 0, "offset", block.global_offset),
             launch.local_bytes > 0 ? concat(", ", launch.local_bytes, " bytes of local accessors") : "");
}

} // namespace

std::string spell_space(const kernel_launch &launch) {
  const launch_block &block = launch.arguments.launch();
  if (launch.kind == launch_kind::single_task) return "single task";
  const std::string whole = spell(block.global_size, launch.dimensions);
  if (launch.kind == launch_kind::hierarchical) return whole + " work-groups";
  return launch.kind == launch_kind::range || block.group_size[0] == sycl::detail::automatic_group_size
             ? "range " + whole
             : "range " + whole + " in groups of " + spell(block.group_size, launch.dimensions);
}

void check_launch(device &target, kernel_launch launch) { check_sizes(target, launch); }

const program *prepare_launch(device &target, kernel_launch &launch) {
  const program *code = prepare_or_recall(target, launch);
  if (trace::on(trace::calls)) log_ranges(target, launch);
  return code;
}

} // namespace falx::runtime
