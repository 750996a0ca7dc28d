#include "runtime/programs/kernel.hpp"

#include "abi/checker.hpp"
#include "runtime/programs/background.hpp"
#include "runtime/switches.hpp"

#include <set>

namespace falx::runtime {

const kernel_arguments &kernel::arguments() {
  std::call_once(laid_out_, [&] {
    const std::vector<const image *> images = images_needed_by(home_);
    static_cast<argument_layout &>(arguments_) = layout_for(description_, images);
    if (is_checked()) arguments_.size += sizeof(check::hooks *);
    for (const image *each : images)
      for (size_t index = 0; const constant_description &constant : each->constants) {
        const void *id = static_cast<const program_image *>(each)->constant_ids[index++];
        const auto placed = std::ranges::find(arguments_.constants, constant.key, &placed_constant::key);
        if (placed != arguments_.constants.end())
          arguments_.used.push_back({id, placed->offset, constant.size, constant.variable_bytes});
      }
  });
  return arguments_;
}

variants &kernel::variants_on(device &target) {
  const std::scoped_lock lock(mutex_);
  return variants_.try_emplace(&target, *this, target).first->second;
}

void prepare_kernels(device &target) {
  static std::mutex mutex;
  static auto &prepared = *new std::set<const device *>;
  if (const std::scoped_lock lock(mutex); !prepared.insert(&target).second) return;
  run_in_background(urgency::high, [&target] {
    // Compiling on a guess would take cores from a CPU's kernels, and most kernels of a library never run.
    constexpr size_t most_guessed = 64;
    const std::vector<kernel *> kernels = all_kernels();
    const bool guess = target.facts().type != device_type::cpu && kernels.size() <= most_guessed;
    for (kernel *each : kernels)
      run_in_background(urgency::high, [each, &target, guess] {
        if (!lacks_definitions(each->home())) each->variants_on(target).prepare(guess);
      });
  });
}

} // namespace falx::runtime
