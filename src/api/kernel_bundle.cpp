// A bundle is a set of kernels and constants. Code is generated at a launch, when most is known.
#include "api/bundle_state.hpp"
#include "api/opencl/kernels.hpp"
#include "os/machine.hpp"

#include <unordered_set>

using namespace falx::api;
using falx::error_kind;

void constant_values::set(const void *id, const void *value, size_t bytes) {
  const std::shared_ptr<void> copy(os::allocate_memory(bytes, allocation_alignment), std::free);
  if (!copy) throw std::bad_alloc();
  std::memcpy(copy.get(), value, bytes);
  values_[id] = copy;
}

const void *constant_values::find(const void *id) const {
  const auto found = values_.find(id);
  return found == values_.end() ? id : found->second.get();
}

FALX_BEGIN_NAMESPACE

namespace detail {

namespace {

using falx::api::raise;

template <class T> bool contains(const std::vector<T> &all, const T &wanted) {
  return std::ranges::find(all, wanted) != all.end();
}

template <class T> std::vector<T> without_repeats(std::vector<T> all) {
  std::unordered_set<T> seen;
  std::erase_if(all, [&](const T &each) { return !seen.insert(each).second; });
  return all;
}

bool runs_on_any(const kernel_id &kernel, const std::vector<device> &devices) {
  return std::ranges::any_of(devices, [&](const device &each) { return is_compatible({kernel}, each); });
}

std::vector<kernel_id> runnable(std::vector<kernel_id> kernels, const std::vector<device> &devices) {
  std::erase_if(kernels, [&](const kernel_id &each) { return !runs_on_any(each, devices); });
  return kernels;
}

void check_devices(const context &owner, const std::vector<device> &devices) {
  if (devices.empty())
    raise(error_kind::invalid, "a kernel bundle needs at least one device, and the list is empty.");
  for (const device &each : devices)
    if (!state_of(owner).contains(state_of(each)))
      raise(error_kind::invalid, state_of(each).label(), " is not in the kernel bundle's context.");
}

// Null if all can have a bundle in this state.
const device *device_without(bundle_state state, const std::vector<device> &devices) {
  if (state == bundle_state::executable) return nullptr;
  const aspect needed = state == bundle_state::input ? aspect::online_compiler : aspect::online_linker;
  const auto found = std::ranges::find_if(devices, [&](const device &each) { return !each.has(needed); });
  return found == devices.end() ? nullptr : &*found;
}

bundle_handle combine(const std::vector<bundle_handle> &bundles, const std::vector<device> &devices) {
  const auto contents =
      std::make_shared<bundle_contents>(bundles.front().get_context(), without_repeats(devices));
  for (const bundle_handle &each : bundles) {
    contents->kernels.insert(contents->kernels.end(), state_of(each).kernels.begin(),
                             state_of(each).kernels.end());
    for (const std::shared_ptr<void> &program : state_of(each).programs)
      if (!contains(contents->programs, program)) contents->programs.push_back(program);
    contents->linked.insert(state_of(each).linked.begin(), state_of(each).linked.end());
    contents->constants.add_missing(state_of(each).constants);
  }
  contents->kernels = runnable(without_repeats(contents->kernels), devices);
  return make_handle<bundle_handle>(contents);
}

void check_one_context(const std::vector<bundle_handle> &bundles) {
  if (bundles.empty()) raise(error_kind::invalid, "the list of kernel bundles is empty.");
  for (const bundle_handle &each : bundles)
    if (each.get_context() != bundles.front().get_context())
      raise(error_kind::invalid, "the kernel bundles have different contexts.");
}

} // namespace

bundle_handle::bundle_handle(bundle_state state, const context &owner, const std::vector<device> &devices,
                             const std::vector<kernel_id> *kernels) {
  check_devices(owner, devices);
  if (const device *unable = device_without(state, devices))
    raise(error_kind::invalid, state_of(*unable).label(),
          " has no online compiler or linker, so its bundles can only be executable.");
  for (const kernel_id &each : kernels ? *kernels : std::vector<kernel_id>())
    if (!runs_on_any(each, devices))
      raise(error_kind::invalid, state_of(each).label(), " can run on none of the bundle's devices. On ",
            state_of(devices.front()).label(), ", ", why_incompatible(state_of(each), devices.front()), ".");
  state_ = std::make_shared<bundle_contents>(owner, without_repeats(devices),
                                             kernels ? without_repeats(*kernels)
                                                     : runnable(sycl::get_kernel_ids(), devices));
}

bool bundle_handle::exists(bundle_state state, const context &owner, const std::vector<device> &devices,
                           const std::vector<kernel_id> *kernels) {
  check_devices(owner, devices);
  if (device_without(state, devices)) return false;
  return kernels ? runnable(*kernels, devices).size() == kernels->size()
                 : !runnable(sycl::get_kernel_ids(), devices).empty();
}

bundle_handle bundle_handle::join(const std::vector<bundle_handle> &bundles) {
  if (bundles.empty()) {
    const device chosen;
    return make_handle<bundle_handle>(
        std::make_shared<bundle_contents>(default_context(state_of(chosen)), std::vector{chosen}));
  }
  check_one_context(bundles);
  for (const bundle_handle &each : bundles)
    if (!std::ranges::is_permutation(each.get_devices(), bundles.front().get_devices()))
      raise(error_kind::invalid, "kernel bundles can only be joined if they have the same devices.");
  return combine(bundles, bundles.front().get_devices());
}

bundle_handle bundle_handle::advance(const std::vector<bundle_handle> &bundles,
                                     const std::vector<device> *devices, bundle_state state) {
  check_one_context(bundles);
  const auto is_foreign = [&](const device &target) {
    return std::ranges::any_of(
        bundles, [&](const bundle_handle &each) { return !contains(state_of(each).devices, target); });
  };
  std::vector<device> targets = devices ? *devices : bundles.front().get_devices();
  if (!devices) std::erase_if(targets, is_foreign);
  check_devices(bundles.front().get_context(), targets);
  for (const device &each : targets)
    if (is_foreign(each))
      raise(error_kind::invalid, state_of(each).label(), " is not among the devices of each kernel bundle.");
  bundle_handle result = combine(bundles, targets);
  translating([&] { cl::advance_programs(state_of(result), state); });
  return result;
}

bool bundle_handle::empty() const noexcept {
  return kernel_ids().empty() && state_of(*this).programs.empty();
}
context bundle_handle::get_context() const noexcept { return state_of(*this).owner; }
std::vector<device> bundle_handle::get_devices() const noexcept { return state_of(*this).devices; }
const std::vector<kernel_id> &bundle_handle::kernel_ids() const noexcept { return state_of(*this).kernels; }

bool bundle_handle::has_kernel(const kernel_id &wanted) const noexcept {
  return contains(kernel_ids(), wanted);
}
bool bundle_handle::has_kernel(const kernel_id &wanted, const device &target) const noexcept {
  return has_kernel(wanted) && is_compatible({wanted}, target);
}

kernel bundle_handle::find_kernel(const kernel_id &wanted) const {
  if (!has_kernel(wanted))
    raise(error_kind::invalid, state_of(wanted).label(), " is not in the kernel bundle.");
  const std::scoped_lock lock(state_of(*this).mutex);
  std::weak_ptr<void> &known = state_of(*this).objects[&state_of(wanted)];
  std::shared_ptr<void> object = known.lock();
  if (!object)
    known = object = std::make_shared<kernel_state>(*this, &state_of(*this).version_of(state_of(wanted)));
  return make_handle<kernel>(std::move(object));
}

bool bundle_handle::equals(const bundle_handle &other) const {
  return get_context() == other.get_context() &&
         std::ranges::is_permutation(get_devices(), other.get_devices()) &&
         std::ranges::is_permutation(kernel_ids(), other.kernel_ids()) &&
         std::ranges::is_permutation(state_of(*this).programs, state_of(other).programs);
}

bool bundle_handle::uses_constant(const void *id) const noexcept {
  return std::ranges::any_of(kernel_ids(), [&](const kernel_id &each) {
    return std::ranges::any_of(
        state_of(each).arguments().used,
        [&](const falx::runtime::used_constant &used) { return !id || used.id == id; });
  });
}

void bundle_handle::set_constant(const void *id, const void *value, std::size_t bytes) {
  state_of(*this).constants.set(id, value, bytes);
}
const void *bundle_handle::find_constant(const void *id) const { return state_of(*this).constants.find(id); }

} // namespace detail

FALX_END_NAMESPACE
