// Argument promotion for one kernel on one device: gets its plan, and makes the promoted form of a launch.
#pragma once

#include "runtime/programs/variants.hpp"
#include "runtime/scheduler/action.hpp"

namespace falx::runtime {

// Lives until the process ends. `plan_` and `variants_` are set once, before `is_planned_`.
class promotion {
public:
  promotion(kernel_code &code, device &target) : code_(code), target_(target) {}

  using fact_source = std::function<launch_facts(const argument_block &, const promotion_plan &)>;

  // Counts a launch, and may order the plan. It never waits for it.
  void seek_plan(const launch_facts &facts, uint64_t items);
  // Whether there is a plan that fits the launch.
  bool applies(const launch_facts &facts) const;
  // For such a launch. Nothing if the kernel may write the struct, or if no code is ready.
  std::optional<promoted_launch> promote(const argument_block &arguments, uint64_t items,
                                         const fact_source &promoted_facts);
  // Loads the plan and the variants of earlier runs.
  void prepare();
  // Compiles those that the cache lacks.
  void compile_all();

private:
  void adopt(std::string_view stored_plan);

  kernel_code &code_;
  device &target_;
  std::atomic<uint64_t> launches_{0};
  std::atomic<bool> is_ordered_{false};
  std::once_flag adopted_;
  std::atomic<bool> is_planned_{false};
  std::optional<promotion_plan> plan_;
  std::optional<variants> variants_;
};

} // namespace falx::runtime
