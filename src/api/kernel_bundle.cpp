// The operations on bundles. A bundle is a set of kernels and constants; code is generated at a launch, when
// most is known.
#include "api/device_selector.hpp"
#include "api/natives/programs.hpp"

#include <unordered_set>

namespace falx::api {
namespace {

using bundle_list = std::vector<const bundle_state *>;
using stage = sycl::bundle_state;

template <class T> bool contains(const std::vector<T> &all, const T &wanted) {
  return std::ranges::find(all, wanted) != all.end();
}

template <class T> std::vector<T> without_repeats(std::vector<T> all) {
  std::unordered_set<T> seen;
  std::erase_if(all, [&](const T &each) { return !seen.insert(each).second; });
  return all;
}

template <class State> std::vector<State *> states_in(handle_span handles) {
  std::vector<State *> states;
  for (const raw_handle each : each_of(handles)) states.push_back(&state_of<State>(each));
  return states;
}

reply reply_with_ids(const kernel_list &kernels) {
  std::vector<raw_handle> handles;
  handles.reserve(kernels.size());
  for (runtime::kernel *each : kernels) handles.push_back(handle_of_immortal(each));
  return reply_with(std::move(handles));
}

bool runs_on_any(const runtime::kernel *code, const device_list &devices) {
  return std::ranges::any_of(devices, [&](const runtime::device *each) { return runs_on(*code, *each); });
}

kernel_list runnable(kernel_list kernels, const device_list &devices) {
  std::erase_if(kernels, [&](const runtime::kernel *each) { return !runs_on_any(each, devices); });
  return kernels;
}

// Null if all can have a bundle in this state.
const runtime::device *device_without(stage state, const device_list &devices) {
  if (state == stage::executable) return nullptr;
  const auto needed = state == stage::input ? sycl::aspect::online_compiler : sycl::aspect::online_linker;
  const auto found =
      std::ranges::find_if(devices, [&](const runtime::device *each) { return !has(*each, needed); });
  return found == devices.end() ? nullptr : *found;
}

bundle_ptr make_bundle(stage state, context_ptr owner, const device_list &devices, const handle_span *ids) {
  check_devices(*owner, devices);
  if (const runtime::device *unable = device_without(state, devices))
    fail(error_kind::invalid, unable->label(),
         " has no online compiler or linker, so its bundles can only be executable.");
  kernel_list kernels =
      ids ? without_repeats(states_in<runtime::kernel>(*ids)) : runnable(runtime::all_kernels(), devices);
  for (const runtime::kernel *each : kernels)
    if (!runs_on_any(each, devices))
      fail(error_kind::invalid, each->label(), " can run on none of the bundle's devices. On ",
           devices.front()->label(), ", ", why_incompatible(*each, *devices.front()), ".");
  return std::make_shared<bundle_state>(std::move(owner), without_repeats(devices), std::move(kernels));
}

bundle_ptr combine(const bundle_list &bundles, const device_list &devices) {
  auto all = std::make_shared<bundle_state>(bundles.front()->owner, without_repeats(devices));
  for (const bundle_state *each : bundles) {
    all->kernels.insert(all->kernels.end(), each->kernels.begin(), each->kernels.end());
    for (const native_object &program : each->programs)
      if (!contains(all->programs, program)) all->programs.push_back(program);
    all->linked.insert(each->linked.begin(), each->linked.end());
    all->constants.add_missing(each->constants);
  }
  all->kernels = runnable(without_repeats(all->kernels), devices);
  return all;
}

void check_one_context(const bundle_list &bundles) {
  if (bundles.empty()) fail(error_kind::invalid, "the list of kernel bundles is empty.");
  for (const bundle_state *each : bundles)
    if (each->owner != bundles.front()->owner)
      fail(error_kind::invalid, "the kernel bundles have different contexts.");
}

bundle_ptr join_bundles(const bundle_list &bundles) {
  if (bundles.empty()) {
    runtime::device &chosen = default_device();
    return std::make_shared<bundle_state>(default_context(chosen), device_list{&chosen});
  }
  check_one_context(bundles);
  for (const bundle_state *each : bundles)
    if (!std::ranges::is_permutation(each->devices, bundles.front()->devices))
      fail(error_kind::invalid, "kernel bundles can only be joined if they have the same devices.");
  return combine(bundles, bundles.front()->devices);
}

bundle_ptr advance_bundles(const bundle_list &bundles, const handle_span *devices, stage state) {
  check_one_context(bundles);
  const auto is_foreign = [&](runtime::device *target) {
    return std::ranges::any_of(bundles,
                               [&](const bundle_state *each) { return !contains(each->devices, target); });
  };
  device_list targets = devices ? devices_in(*devices) : bundles.front()->devices;
  if (!devices) std::erase_if(targets, is_foreign);
  check_devices(*bundles.front()->owner, targets);
  for (runtime::device *each : targets)
    if (is_foreign(each))
      fail(error_kind::invalid, each->label(), " is not among the devices of each kernel bundle.");
  bundle_ptr result = combine(bundles, targets);
  advance_programs(*result, state);
  return result;
}

std::shared_ptr<kernel_state> find_kernel(const bundle_ptr &bundle, runtime::kernel &code) {
  if (!contains(bundle->kernels, &code))
    fail(error_kind::invalid, code.label(), " is not in the kernel bundle.");
  const std::scoped_lock lock(bundle->mutex);
  std::weak_ptr<kernel_state> &known = bundle->objects[&code];
  std::shared_ptr<kernel_state> object = known.lock();
  if (!object) known = object = std::make_shared<kernel_state>(bundle, &bundle->version_of(code));
  return object;
}

bundle_state &bundle_in(raw_handle handle) { return state_of<bundle_state>(handle); }

} // namespace

extern "C" {

reply falx_kernel_id_list() {
  return guarded([] { return reply_with_ids(runtime::all_kernels()); });
}

reply falx_bundle_make(stage state, raw_handle context, handle_span devices, const handle_span *kernels) {
  return guarded([&] {
    return reply_with(make_bundle(state, share<context_state>(context), devices_in(devices), kernels));
  });
}

reply falx_bundle_exists(stage state, raw_handle context, handle_span devices, const handle_span *kernels) {
  return guarded([&] {
    const device_list targets = devices_in(devices);
    check_devices(state_of<context_state>(context), targets);
    if (device_without(state, targets)) return reply_with(false);
    return reply_with(kernels
                          ? runnable(states_in<runtime::kernel>(*kernels), targets).size() == kernels->count
                          : !runnable(runtime::all_kernels(), targets).empty());
  });
}

reply falx_bundle_join(handle_span bundles) {
  return guarded([&] { return reply_with(join_bundles(states_in<const bundle_state>(bundles))); });
}

reply falx_bundle_advance(handle_span bundles, const handle_span *devices, stage state) {
  return guarded(
      [&] { return reply_with(advance_bundles(states_in<const bundle_state>(bundles), devices, state)); });
}

raw_handle falx_bundle_context(raw_handle bundle) noexcept { return give(bundle_in(bundle).owner); }
reply falx_bundle_devices(raw_handle bundle) {
  return catching([&] { return reply_with_devices(bundle_in(bundle).devices); });
}
reply falx_bundle_kernel_ids(raw_handle bundle) {
  return catching([&] { return reply_with_ids(bundle_in(bundle).kernels); });
}

bool falx_bundle_is_empty(raw_handle bundle) noexcept {
  return bundle_in(bundle).kernels.empty() && bundle_in(bundle).programs.empty();
}
bool falx_bundle_has_kernel(raw_handle bundle, raw_handle id) noexcept {
  return contains(bundle_in(bundle).kernels, &state_of<runtime::kernel>(id));
}

reply falx_bundle_find_kernel(raw_handle bundle, raw_handle id) {
  return catching(
      [&] { return reply_with(find_kernel(share<bundle_state>(bundle), state_of<runtime::kernel>(id))); });
}

bool falx_bundle_equals(raw_handle left, raw_handle right) noexcept {
  const bundle_state &one = bundle_in(left), &other = bundle_in(right);
  return one.owner == other.owner && std::ranges::is_permutation(one.devices, other.devices) &&
         std::ranges::is_permutation(one.kernels, other.kernels) &&
         std::ranges::is_permutation(one.programs, other.programs);
}

bool falx_bundle_uses_constant(raw_handle bundle, const void *id) noexcept {
  return std::ranges::any_of(bundle_in(bundle).kernels, [&](runtime::kernel *each) {
    return std::ranges::any_of(each->arguments().used,
                               [&](const runtime::used_constant &used) { return !id || used.id == id; });
  });
}

status falx_bundle_set_constant(raw_handle bundle, const void *id, const void *value, size_t bytes) {
  return catching([&] { bundle_in(bundle).constants.set(id, value, bytes); });
}
const void *falx_bundle_find_constant(raw_handle bundle, const void *id) noexcept {
  return bundle_in(bundle).constants.find(id);
}
}

} // namespace falx::api
