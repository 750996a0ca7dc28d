#include "runtime/programs/kernel.hpp"

#include <bit>
#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace falx::runtime {
namespace {

struct kernel_table {
  std::mutex mutex;
  std::unordered_map<const program_image *, std::deque<kernel>> by_image;
  std::unordered_map<const void *, kernel *> by_tag; // filled on demand
  uint64_t tags_as_of = 0;                           // a count of registrations
};

kernel_table &known() {
  static auto &instance = *new kernel_table;
  return instance;
}

// Needs the table's lock.
std::deque<kernel> &kernels_in(const program_image &home) {
  std::deque<kernel> &kernels = known().by_image[&home];
  while (kernels.size() < home.kernels.size()) kernels.emplace_back(home, kernels.size());
  return kernels;
}

} // namespace

kernel &kernel_of(const kernel_handle &handle) {
  const std::atomic_ref remembered(handle.image->runtime_state);
  auto *kernels = static_cast<std::deque<kernel> *>(remembered.load(std::memory_order_acquire));
  if (!kernels) {
    const std::scoped_lock lock(known().mutex);
    kernels = &kernels_in(image_of(*handle.image));
    remembered.store(kernels, std::memory_order_release);
  }
  return kernels->at(handle.index);
}

std::vector<kernel *> all_kernels() {
  std::vector<kernel *> kernels;
  std::unordered_set<const void *> tags;
  const std::scoped_lock lock(known().mutex);
  for (const program_image *home : all_images())
    for (kernel &each : kernels_in(*home))
      if (tags.insert(each.tag()).second) kernels.push_back(&each);
  return kernels;
}

std::vector<kernel *> kernels_around(const kernel &code, size_t reach) {
  std::vector<kernel *> later;
  const std::scoped_lock lock(known().mutex);
  const std::vector<const program_image *> images = all_images();
  for (auto home = std::ranges::find(images, &code.home()); home != images.end() && later.size() < reach;
       ++home) {
    std::deque<kernel> &kernels = kernels_in(**home);
    for (size_t index = *home == &code.home() ? code.index() + 1 : 0;
         index < kernels.size() && later.size() < reach; ++index)
      later.push_back(&kernels[index]);
  }
  std::vector<kernel *> around;
  for (size_t distance = 1; distance <= 2 * reach; ++distance) {
    if (distance <= later.size()) around.push_back(later[distance - 1]);
    if (distance % 2 == 0 && distance / 2 <= code.index())
      around.push_back(&kernels_in(code.home())[code.index() - distance / 2]);
  }
  return around;
}

kernel *kernel_named(const void *tag) {
  const std::scoped_lock lock(known().mutex);
  auto &by_tag = known().by_tag;
  if (const uint64_t now = count_registrations(); std::exchange(known().tags_as_of, now) != now)
    by_tag.clear();
  if (const auto found = by_tag.find(tag); found != by_tag.end()) return found->second;
  for (const program_image *home : all_images())
    for (kernel &each : kernels_in(*home)) by_tag.emplace(each.tag(), &each);
  return by_tag[tag];
}

uint64_t required_sub_group_sizes(const device &target) {
  static std::mutex mutex;
  static auto &found = *new std::map<const device *, std::pair<uint64_t, uint64_t>>;
  const std::scoped_lock lock(mutex);
  auto &[as_of, sizes] = found[&target];
  if (const uint64_t now = count_registrations(); std::exchange(as_of, now) != now)
    for (const kernel *each : all_kernels())
      if (const kernel_description &own = each->description_on(target);
          !own.is_left_out && std::has_single_bit(own.sub_group_size))
        sizes |= own.sub_group_size;
  return sizes;
}

kernel &kernel::for_loaded_libraries() {
  if (!arguments().has_lookups) return *this;
  const std::scoped_lock lock(linking_);
  const uint64_t now = count_registrations();
  if (current_ && current_as_of_ == now) return *current_;
  std::list<kernel> fresh;
  const kernel_arguments &wanted = fresh.emplace_back(home(), index()).arguments();
  const auto suits = [&](kernel &each) {
    return each.arguments() == wanted && each.arguments().addresses == wanted.addresses;
  };
  if (!suits(*this) && std::ranges::none_of(relinked_, suits)) relinked_.splice(relinked_.end(), fresh);
  current_ = suits(*this) ? this : &*std::ranges::find_if(relinked_, suits);
  current_as_of_ = now;
  return *current_;
}

variants &kernel::variants_on(device &target) {
  const std::scoped_lock lock(mutex_);
  return variants_.try_emplace(&target, *this, target).first->second;
}

range_shapes &kernel::shapes_on(device &target) {
  variants &forms = variants_on(target);
  const std::scoped_lock lock(mutex_);
  return shapes_.try_emplace(&target, *this, forms, target).first->second;
}

promotion &kernel::promotion_on(device &target) {
  const std::scoped_lock lock(mutex_);
  return promotions_.try_emplace(&target, *this, target).first->second;
}

} // namespace falx::runtime
