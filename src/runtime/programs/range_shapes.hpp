// Chooses the shape of a range kernel's work-groups by trial, and has the cache remember it.
//
//   counting ──► compiling ──► timing ──► settled        for each range that the kernel is launched with
#pragma once

#include "runtime/programs/shape_trial.hpp"
#include "runtime/programs/variants.hpp"

#include <map>

namespace falx::runtime {

struct kernel_launch;

// For one device. It lives until the process ends.
class range_shapes {
public:
  range_shapes(variants &forms, device &target) : forms_(forms), target_(target) {}

  // As in a `range_use`.
  uint32_t best_for(const launch_block &block);
  // Given a launch that is ready in the usual shape, with its facts. It may give the launch another shape and
  // a timer, and then returns the code for that.
  const program *try_other(kernel_launch &launch, const launch_facts &facts);

private:
  using extents = std::array<uint64_t, 3>;

  struct candidate {
    uint32_t shape;
    fact_list assumed;
    const program *code = nullptr;
  };

  struct range_record {
    std::optional<uint32_t> best;
    uint64_t launches = 0;
    std::vector<candidate> candidates;
    std::shared_ptr<shape_trial> trial;
  };

  range_record *record_for(const launch_block &block);
  void reshape(kernel_launch &launch, uint32_t shape) const;
  void order_candidates(range_record &record, kernel_launch &launch);
  const program *take_turn(range_record &record, kernel_launch &launch, const launch_facts &facts);
  void read_choices();
  void write_choices() const;

  variants &forms_;
  device &target_;
  std::mutex mutex_;
  bool has_read_ = false;
  std::map<extents, range_record> records_;
};

} // namespace falx::runtime
