#include "runtime/programs/kernel_code.hpp"

#include "abi/checker.hpp"
#include "runtime/switches.hpp"

namespace falx::runtime {

void kernel_code::lay_out() {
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
  is_laid_out_.store(true, std::memory_order_release);
}

} // namespace falx::runtime
