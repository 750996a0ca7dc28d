#include "runtime/programs/promotion.hpp"

#include "runtime/memory/usm.hpp"
#include "runtime/programs/background.hpp"

namespace falx::runtime {
namespace {

const std::byte *pointer_at(const argument_block &arguments, uint64_t offset) {
  const std::byte *pointer = nullptr;
  std::memcpy(static_cast<void *>(&pointer), arguments.data() + offset, sizeof pointer);
  return pointer;
}

bool starts_allocation(const void *pointer) {
  allocation_extent extent;
  measure_allocations({&pointer, 1}, &extent);
  return extent.bytes > 0;
}

} // namespace

void promotion::adopt(std::string_view stored_plan) {
  std::call_once(adopted_, [&] {
    plan_ = read_plan(stored_plan);
    if (plan_) variants_.emplace(code_, target_, plan_);
    is_planned_ = true;
  });
}

void promotion::prepare() {
  const auto stored = find_plan(code_, target_);
  if (!stored) return;
  adopt(*stored);
  if (variants_) variants_->prepare();
}

void promotion::compile_all() {
  if (const auto stored = find_plan(code_, target_)) adopt(*stored);
  if (variants_) variants_->compile_all();
}

void promotion::seek_plan(const launch_facts &facts, uint64_t items) {
  if (is_planned_) return;
  const bool is_first = ++launches_ == 1;
  if (is_first)
    if (const auto stored = find_plan(code_, target_)) return adopt(*stored);
  if ((is_first && items < many_items) || is_ordered_.exchange(true)) return;
  run_in_background(urgency::loading, [this, facts] {
    adopt(make_plan(code_, target_, facts.host_pointers));
    if (variants_) variants_->compile(facts.configuration());
  });
}

bool promotion::applies(const launch_facts &facts) const {
  return is_planned_ && plan_ &&
         known_value(facts.host_pointers, plan_->pointer, fact_kind::host_bytes) >=
             plan_->first + plan_->bytes &&
         plan_->block_bytes() - sizeof(launch_block) <= target_.facts().max_functor_bytes;
}

std::optional<promoted_launch> promotion::promote(const argument_block &arguments, uint64_t items,
                                                  const fact_source &promoted_facts) {
  if (!plan_ || !variants_) return std::nullopt;
  const promotion_plan &plan = *plan_;
  const std::byte *start = pointer_at(arguments, plan.pointer);
  promoted_launch promoted{nullptr, {arguments, plan.block_bytes(), promotion_alignment}, !plan.may_wait};
  std::memcpy(promoted.arguments.data() + plan.copy, start + plan.first, plan.bytes);
  for (const uint64_t offset : plan.written) {
    const std::byte *written = pointer_at(promoted.arguments, offset);
    if (!written || is_clear_of_host_memory(written)) continue;
    if (written == start || !starts_allocation(written)) return std::nullopt;
    promoted.is_isolated = false;
  }
  promoted.code = variants_->choose_if_ready(promoted_facts(promoted.arguments, plan), items);
  return promoted.code ? std::optional(std::move(promoted)) : std::nullopt;
}

} // namespace falx::runtime
