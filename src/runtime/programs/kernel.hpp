// The program's kernels, each with the variants of it that are loaded on each device.
#pragma once

#include "runtime/programs/launch_memo.hpp"
#include "runtime/programs/promotion.hpp"
#include "runtime/programs/range_shapes.hpp"

#include <list>

namespace falx::runtime {

// Lives until the process ends.
class kernel : public kernel_code {
public:
  using kernel_code::kernel_code;

  variants &variants_on(device &target);
  promotion &promotion_on(device &target);
  range_shapes &shapes_on(device &target);
  launch_memo &memo() { return memo_; }
  // Itself, unless libraries with other targets for its calls have come or gone since it was laid out.
  kernel &for_loaded_libraries();

private:
  launch_memo memo_;
  std::mutex mutex_;
  std::map<const device *, variants> variants_;
  std::map<const device *, promotion> promotions_;
  std::map<const device *, range_shapes> shapes_;

  std::mutex linking_;
  std::list<kernel> relinked_;
  kernel *current_ = nullptr;
  uint64_t current_as_of_ = 0; // a count of registrations
};

kernel &kernel_of(const kernel_handle &handle);
// One for each name. Where several files have the same kernel, it is always the same one of them.
std::vector<kernel *> all_kernels();
// Up to `reach` that follow it, also in later files, and as many of its own file that precede it. The nearest
// come first, and a later one counts as twice as near.
std::vector<kernel *> kernels_around(const kernel &code, size_t reach);
// Null if there is none.
kernel *kernel_named(const void *tag);

// The powers of two that the kernels loaded so far require on the device, or-ed together.
uint64_t required_sub_group_sizes(const device &target);

} // namespace falx::runtime
