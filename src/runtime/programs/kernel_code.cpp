#include "runtime/programs/kernel_code.hpp"

#include "abi/amd_kernel.hpp"
#include "abi/checker.hpp"
#include "abi/device_heap.hpp"
#include "abi/failures.hpp"
#include "device/error.hpp"
#include "runtime/checking.hpp"

#include <cstdio>
#include <set>

namespace falx::runtime {

uint32_t kernel_code::sub_group_size_on(const device &target) const {
  if (const uint64_t required = description_on(target).sub_group_size) return required;
  const device_facts &facts = target.facts();
  const bool takes_waves = facts.backend == backend_kind::hip &&
                           needs_whole_waves(code_for(target) != nullptr, description_on(target).progress);
  return takes_waves ? wave_size_of(facts.architecture) : facts.usual_sub_group_size;
}

void kernel_code::warn_if_left_out(const device &target) const {
  if (!description_on(target).is_left_out) return;
  static std::mutex mutex;
  static auto &warned = *new std::set<std::pair<const kernel_code *, const device *>>;
  if (const std::scoped_lock lock(mutex); !warned.emplace(this, &target).second) return;
  std::fputs(concat("falx: warning: ", label_, " does nothing on ", target.label(),
                    ", as a test of __NVPTX__, __AMDGCN__ or __SPIR__ leaves its code out. Give it a branch "
                    "for this device, or name the device's architecture in -fsycl-targets.\n")
                 .c_str(),
             stderr);
}

void kernel_code::write_addresses(std::byte *block) {
  for (const auto &[home, target, offset] : arguments().addresses)
    new (block + offset) const void *(static_cast<const program_image *>(home)->target_addresses[target]);
}

void kernel_code::lay_out() {
  std::call_once(laid_out_, [&] {
    const kernel_links links = link_kernel(home_, description_);
    arguments_ = {links.arguments, {}, links.addresses, {}, links.has_lookups};
    if (!arguments_.targets.empty()) arguments_.images = links.images;
    if (is_checked()) arguments_.size += sizeof(check::hooks *);
    for (const image *each : links.images)
      for (size_t index = 0; const constant_description &constant : each->constants) {
        const host_address &id = static_cast<const program_image *>(each)->constant_ids[index++];
        const auto placed = std::ranges::find(arguments_.constants, constant.key, &placed_constant::key);
        // The others are the runtime's own, and belong to no variable of the host.
        if (placed != arguments_.constants.end() && constant.key != failure_channel_key &&
            constant.key != device_heap_key)
          arguments_.used.push_back({id, placed->offset, constant.size, constant.variable_bytes});
      }
  });
  is_laid_out_.store(true, std::memory_order_release);
}

} // namespace falx::runtime
