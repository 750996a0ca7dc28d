#include "runtime/programs/images.hpp"

#include "device/error.hpp"
#include "os/shared_library.hpp"
#include "runtime/memory/device_variables.hpp"

#include <list>

namespace falx::runtime {
namespace {

struct registered_image {
  const image_handle *handle;
  const program_image *contents = nullptr; // once it has been read
};

struct registry {
  std::mutex mutex;
  std::vector<registered_image> images;
  std::list<program_image> read; // also of libraries that were closed
  const void *first_hidden = nullptr, *end_of_hidden = nullptr;
  std::atomic<uint64_t> changes{0};
};

registry &registered() {
  static auto &instance = *new registry;
  return instance;
}

// Needs the registry's lock.
const program_image &load(registered_image &entry) {
  if (entry.contents) return *entry.contents;
  const image_handle &handle = *entry.handle;
  program_image &contents = registered().read.emplace_back();
  try {
    std::string_view bytes = contents.bytes.assign(static_cast<const char *>(handle.bytes), handle.size);
    static_cast<image &>(contents) = read_image(bytes);
  } catch (const std::runtime_error &problem) {
    registered().read.pop_back();
    fail(error_kind::build, problem.what());
  }
  const void *const *ids = handle.host_addresses + contents.kernels.size();
  contents.name_tags.assign(handle.host_addresses, ids);
  contents.constant_ids.assign(ids, ids + contents.constants.size());
  entry.contents = &contents;
  return contents;
}

} // namespace

void register_image(const image_handle &handle) {
  const std::scoped_lock lock(registered().mutex);
  registered().images.push_back({&handle});
  ++registered().changes;
}

void unregister_image(const image_handle &handle) {
  const std::scoped_lock lock(registered().mutex);
  const auto found = std::ranges::find(registered().images, &handle, &registered_image::handle);
  if (found == registered().images.end()) return;
  if (found->contents)
    for (const void *id : found->contents->constant_ids)
      if (os::share_a_binary(id, &handle)) forget_instances_of(id);
  registered().images.erase(found);
  ++registered().changes;
}

void hide_images(const void *first, const void *end) {
  const std::scoped_lock lock(registered().mutex);
  registered().first_hidden = first;
  registered().end_of_hidden = end;
  ++registered().changes;
}

uint64_t count_registrations() { return registered().changes; }

const program_image &image_of(const image_handle &handle) {
  const std::scoped_lock lock(registered().mutex);
  const auto found = std::ranges::find(registered().images, &handle, &registered_image::handle);
  if (found != registered().images.end()) return load(*found);
  // Another library's destructor can launch a kernel after its file has been unregistered.
  registered_image late{&handle};
  return load(late);
}

std::vector<const program_image *> all_images() {
  std::vector<const program_image *> all;
  const std::scoped_lock lock(registered().mutex);
  all.reserve(registered().images.size());
  for (registered_image &each : registered().images)
    if (each.handle < registered().first_hidden || each.handle >= registered().end_of_hidden)
      all.push_back(&load(each));
  return all;
}

std::vector<const image *> images_needed_by(const program_image &start) {
  if (start.imports.empty()) return {&start};
  const std::vector<const program_image *> all = all_images();
  return falx::images_needed_by(start, std::vector<const image *>(all.begin(), all.end()));
}

bool lacks_definitions(const program_image &start) {
  const std::vector<const image *> needed = images_needed_by(start);
  return std::ranges::any_of(start.imports, [&](const std::string &name) {
    const auto defines = [&](const image *each) { return std::ranges::count(each->exports, name) > 0; };
    return name.starts_with("_Z") && std::ranges::none_of(needed, defines);
  });
}

} // namespace falx::runtime
