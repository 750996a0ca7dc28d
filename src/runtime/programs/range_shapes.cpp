#include "runtime/programs/range_shapes.hpp"

#include "abi/json.hpp"
#include "device/error.hpp"
#include "device/trace.hpp"
#include "runtime/programs/disk_cache.hpp"
#include "runtime/programs/fact_gatherer.hpp"

namespace falx::runtime {
namespace {

constexpr size_t most_ranges = 8;
constexpr uint64_t launches_before_trial = 64;
constexpr uint64_t launches_between_looks = 8; // at what is being compiled or timed

} // namespace

void range_shapes::read_choices() {
  const std::optional<cache_entry> entry =
      forms_.has_run_before() ? disk_cache::variant_lists().find(forms_.list_key() + ".shapes")
                              : std::nullopt;
  if (!entry) return;
  for (const auto &[range, shape] : decode(entry->binary).get<std::map<extents, uint32_t>>())
    records_[range].best = shape;
}

void range_shapes::write_choices() const {
  std::map<extents, uint32_t> choices;
  for (const auto &[range, record] : records_)
    if (record.best) choices[range] = *record.best;
  disk_cache::variant_lists().store(forms_.list_key() + ".shapes", encode(choices));
}

range_shapes::range_record *range_shapes::record_for(const launch_block &block) {
  if (!std::exchange(has_read_, true)) read_choices();
  const extents range = std::to_array(block.global_size);
  if (const auto found = records_.find(range); found != records_.end()) return &found->second;
  return records_.size() < most_ranges ? &records_[range] : nullptr;
}

uint32_t range_shapes::best_for(const launch_block &block) {
  const std::scoped_lock lock(mutex_);
  const range_record *record = record_for(block);
  return record ? record->best.value_or(0) : 0;
}

void range_shapes::reshape(kernel_launch &launch, uint32_t shape) const {
  target_.engine().divide_range(launch.arguments.launch(), {.shape = shape});
}

void range_shapes::order_candidates(range_record &record, kernel_launch &launch) {
  std::vector<extents> seen;
  for (uint32_t shape = 0; shape < target_.engine().range_shapes(); ++shape) {
    reshape(launch, shape);
    const extents group = std::to_array(launch.arguments.launch().group_size);
    if (std::ranges::count(seen, group) > 0) continue;
    seen.push_back(group);
    record.candidates.push_back({shape, forms_.order_like_the_last(facts_of(target_, launch))});
  }
  reshape(launch, 0);
}

const program *range_shapes::take_turn(range_record &record, kernel_launch &launch,
                                       const launch_facts &facts) {
  // The candidates differ from the first only in what they assume of the shape.
  if (!implies(facts.all, record.candidates.front().assumed)) return nullptr;
  std::optional<shape_trial::turn> turn = record.trial->next_turn();
  if (!turn) return nullptr;
  const candidate &next = record.candidates[turn->shape];
  reshape(launch, next.shape);
  launch.timer = std::move(turn->timer);
  return next.code;
}

const program *range_shapes::try_other(kernel_launch &launch, const launch_facts &facts) {
  const std::scoped_lock lock(mutex_);
  range_record *record = record_for(launch.arguments.launch());
  if (!record || record->best || ++record->launches < launches_before_trial) return nullptr;
  if (record->trial)
    if (const program *code = take_turn(*record, launch, facts)) return code;
  if (record->launches % launches_between_looks != 0) return nullptr;

  if (record->candidates.empty()) {
    // Only the kernel's final variant is worth comparing.
    if (!launch.better) order_candidates(*record, launch);
  } else if (!record->trial) {
    for (candidate &each : record->candidates) each.code = forms_.full_code_for(each.assumed);
    if (std::ranges::all_of(record->candidates, &candidate::code))
      record->trial = std::make_shared<shape_trial>(record->candidates.size());
  } else if (const std::optional<size_t> winner = record->trial->winner()) {
    record->best = record->candidates[*winner].shape;
    const auto [x, y, z] = known_group_size(record->candidates[*winner].assumed).value_or(extents{});
    trace::log(trace::kernels, launch.code->label(), ": of ", record->candidates.size(),
               " shapes of work-group, ", z, 'x', y, 'x', x, " is the fastest for this range");
    record->trial = nullptr;
    write_choices();
  }
  return nullptr;
}

} // namespace falx::runtime
