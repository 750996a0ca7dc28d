#include "runtime/programs/preparation.hpp"

#include "abi/gpu_kernel.hpp"
#include "runtime/checking.hpp"

#include <bit>
#include <set>

namespace falx::runtime {
namespace {

// Most kernels of a library never run, so guesses keep only a little ahead of the launches.
size_t window() { return 2 * most_background_jobs(); }

// The guesses since the last first launch. Older ones that have not started are dropped.
constinit std::atomic<uint64_t> current_round{0};

void guess(std::span<kernel *const> kernels, device &target, std::optional<uint64_t> round) {
  for (kernel *each : kernels)
    if (each->variants_on(target).is_untouched())
      run_in_background(urgency::guess, [each, &target, round] {
        if ((!round || *round == current_round) && can_compile(*each, target))
          each->variants_on(target).guess();
      });
}

void guess_first(std::span<kernel *const> kernels, device &target) {
  // A GPU's kernels leave the processors free, and take longer to compile.
  constexpr size_t small_program = 64;
  if (is_the_processor(target.facts()) || kernels.size() > small_program)
    kernels = kernels.first(std::min(kernels.size(), window()));
  const auto has_run_before = [&](kernel *each) { return each->variants_on(target).has_run_before(); };
  if (std::ranges::none_of(kernels, has_run_before)) guess(kernels, target, std::nullopt);
}

} // namespace

bool can_compile(const kernel &code, const device &target) {
  if (!code.has_code_for(target) || lacks_definitions(code.home())) return false;
  const uint64_t lanes = code.description_on(target).sub_group_size;
  return lanes == 0 || (std::has_single_bit(lanes) && lanes >= smallest_gpu_sub_group &&
                        lanes <= target.facts().sub_group_size);
}

void prepare_kernels(device &target) {
  static std::mutex mutex;
  static auto &prepared = *new std::set<const device *>;
  if (const std::scoped_lock lock(mutex); !prepared.insert(&target).second) return;
  run_in_background(urgency::loading, [&target] {
    const std::vector<kernel *> kernels = all_kernels();
    for (kernel *each : kernels)
      run_in_background(urgency::loading, [each, &target] {
        if (!can_compile(*each, target) || !each->variants_on(target).has_run_before()) return;
        each->variants_on(target).prepare();
        each->promotion_on(target).prepare();
      });
    if (!is_checked()) guess_first(kernels, target);
  });
}

void guess_kernels_near(const kernel &launched, device &target) {
  if (is_checked()) return;
  run_in_background(urgency::loading, [&launched, &target, round = ++current_round] {
    if (round == current_round) guess(kernels_around(launched, window()), target, round);
  });
}

} // namespace falx::runtime
