#include "runtime/programs/images.hpp"

#include "device/error.hpp"
#include "os/shared_library.hpp"
#include "runtime/memory/device_variables.hpp"
#include "runtime/programs/kernel.hpp"

#include <atomic>
#include <deque>
#include <unordered_map>
#include <unordered_set>

namespace falx::runtime {
namespace {

struct loaded_image {
  program_image contents;
  std::deque<kernel> kernels;
};

struct registry {
  std::mutex mutex;
  std::vector<image_handle *> handles;
  std::unordered_map<const void *, kernel *> by_tag; // filled on demand
};

registry &registered() {
  static auto &instance = *new registry;
  return instance;
}

// Needs the registry's lock.
loaded_image &load(image_handle &handle) {
  if (handle.runtime_state) return *static_cast<loaded_image *>(handle.runtime_state);
  auto loaded = std::make_unique<loaded_image>();
  try {
    std::string_view bytes =
        loaded->contents.bytes.assign(static_cast<const char *>(handle.bytes), handle.size);
    static_cast<image &>(loaded->contents) = read_image(bytes);
  } catch (const std::runtime_error &problem) {
    fail(error_kind::build, problem.what());
  }
  program_image &contents = loaded->contents;
  const void *const *ids = handle.host_addresses + contents.kernels.size();
  contents.name_tags.assign(handle.host_addresses, ids);
  contents.constant_ids.assign(ids, ids + contents.constants.size());
  for (size_t index = 0; index < contents.kernels.size(); ++index)
    loaded->kernels.emplace_back(contents, index);
  std::atomic_ref(handle.runtime_state).store(loaded.get(), std::memory_order_release);
  return *loaded.release();
}

} // namespace

void register_image(image_handle &handle) {
  const std::scoped_lock lock(registered().mutex);
  registered().handles.push_back(&handle);
  registered().by_tag.clear();
}

void unregister_image(image_handle &handle) {
  const std::scoped_lock lock(registered().mutex);
  std::erase(registered().handles, &handle);
  registered().by_tag.clear();
  if (const auto *loaded = static_cast<const loaded_image *>(handle.runtime_state))
    for (const void *id : loaded->contents.constant_ids)
      if (os::share_a_binary(id, &handle)) forget_instances_of(id);
}

kernel &kernel_of(const kernel_handle &handle) {
  auto *loaded = static_cast<loaded_image *>(
      std::atomic_ref(handle.image->runtime_state).load(std::memory_order_acquire));
  if (!loaded) {
    const std::scoped_lock lock(registered().mutex);
    loaded = &load(*handle.image);
  }
  return loaded->kernels.at(handle.index);
}

std::vector<kernel *> all_kernels() {
  std::vector<kernel *> kernels;
  std::unordered_set<const void *> tags;
  const std::scoped_lock lock(registered().mutex);
  for (image_handle *handle : registered().handles)
    for (kernel &each : load(*handle).kernels)
      if (tags.insert(each.tag()).second) kernels.push_back(&each);
  return kernels;
}

kernel *kernel_named(const void *tag) {
  const std::scoped_lock lock(registered().mutex);
  auto &by_tag = registered().by_tag;
  if (const auto found = by_tag.find(tag); found != by_tag.end()) return found->second;
  for (image_handle *handle : registered().handles)
    for (kernel &each : load(*handle).kernels) by_tag.emplace(each.tag(), &each);
  return by_tag[tag];
}

std::vector<const image *> images_needed_by(const program_image &start) {
  if (start.imports.empty()) return {&start};
  std::vector<const image *> all;
  const std::scoped_lock lock(registered().mutex);
  all.reserve(registered().handles.size());
  for (image_handle *handle : registered().handles) all.push_back(&load(*handle).contents);
  return falx::images_needed_by(start, all);
}

bool lacks_definitions(const program_image &start) {
  const std::vector<const image *> needed = images_needed_by(start);
  return std::ranges::any_of(start.imports, [&](const std::string &name) {
    const auto defines = [&](const image *each) { return std::ranges::count(each->exports, name) > 0; };
    return name.starts_with("_Z") && std::ranges::none_of(needed, defines);
  });
}

} // namespace falx::runtime
