#include "runtime/programs/images.hpp"

#include "device/error.hpp"
#include "os/shared_library.hpp"
#include "runtime/memory/device_variables.hpp"

#include <list>

namespace falx::runtime {
namespace {

struct registered_image {
  const image_handle *handle;
  program_image *contents = nullptr; // once it has been read
  program_image *reopened = nullptr; // of a closed library with the same bytes
};

struct registry {
  std::mutex mutex;
  std::vector<registered_image> images;
  std::list<program_image> read; // also of libraries that were closed
  std::vector<program_image *> closed;
  const void *first_hidden = nullptr, *end_of_hidden = nullptr;
  std::atomic<uint64_t> changes{0};
};

registry &registered() {
  static auto &instance = *new registry;
  return instance;
}

void take_addresses(program_image &contents, const image_handle &handle) {
  const void *const *next = handle.host_addresses;
  for (host_address &tag : contents.name_tags) tag = *next++;
  for (host_address &id : contents.constant_ids) id = *next++;
  for (host_address &address : contents.target_addresses) address = *next++;
  contents.handle = &handle;
}

// This and the next need the registry's lock.
bool links_as_before(const program_image &reopened) {
  return std::ranges::all_of(reopened.linked_with, [](const image *needed) {
    return needed && std::ranges::any_of(registered().images, [&](const registered_image &each) {
             return each.contents == needed || each.reopened == needed;
           });
  });
}

const program_image &load(registered_image &entry) {
  if (entry.reopened && links_as_before(*entry.reopened)) entry.contents = entry.reopened;
  entry.reopened = nullptr;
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
  contents.name_tags = std::vector<host_address>(contents.kernels.size());
  contents.constant_ids = std::vector<host_address>(contents.constants.size());
  contents.target_addresses = std::vector<host_address>(contents.call_target_count);
  take_addresses(contents, handle);
  entry.contents = &contents;
  return contents;
}

const program_image &loaded(const image &each) { return static_cast<const program_image &>(each); }

// They change when the program is linked again, which then costs a compile. So a few targets do without.
std::vector<address_distance> distances_between(std::span<const placed_address> addresses) {
  constexpr size_t few = 8;
  std::vector<address_distance> distances;
  std::vector<std::pair<const char *, uint64_t>> anchors; // one in each binary, and its offset
  for (const auto &[home, target, offset] : addresses.size() > few ? addresses : addresses.first(0)) {
    const auto *address = static_cast<const char *>(loaded(*home).target_addresses[target].load());
    if (!address) continue;
    auto anchor = std::ranges::find_if(
        anchors, [&](const auto &each) { return os::share_a_binary(each.first, address); });
    if (anchor == anchors.end()) anchor = anchors.emplace(anchors.end(), address, offset);
    distances.push_back({offset, anchor->second, address - anchor->first});
  }
  return distances;
}

bool lacks_definitions(const image &start, std::span<const image *const> needed) {
  return std::ranges::any_of(start.imports, [&](const std::string &name) {
    const auto defines = [&](const image *each) { return std::ranges::count(each->exports, name) > 0; };
    return name.starts_with("_Z") && std::ranges::none_of(needed, defines);
  });
}

} // namespace

void register_image(const image_handle &handle) {
  const std::scoped_lock lock(registered().mutex);
  registered_image &entry = registered().images.emplace_back(&handle);
  std::vector<program_image *> &closed = registered().closed;
  const std::string_view bytes(static_cast<const char *>(handle.bytes), handle.size);
  if (const auto same = std::ranges::find(closed, bytes, &program_image::bytes); same != closed.end()) {
    take_addresses(*(entry.reopened = *same), handle);
    closed.erase(same);
  }
  ++registered().changes;
}

void unregister_image(const image_handle &handle) {
  const std::scoped_lock lock(registered().mutex);
  const auto found = std::ranges::find(registered().images, &handle, &registered_image::handle);
  if (found == registered().images.end()) return;
  if (found->contents)
    for (const void *id : found->contents->constant_ids)
      if (os::share_a_binary(id, &handle)) forget_instances_of(id);
  if (program_image *contents = found->contents ? found->contents : found->reopened)
    registered().closed.push_back(contents);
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
  std::vector<const image *> needed =
      falx::images_needed_by(start, std::vector<const image *>(all.begin(), all.end()));
  const std::scoped_lock lock(registered().mutex);
  start.linked_with.insert(needed.begin(), needed.end());
  if (lacks_definitions(start, needed)) start.linked_with.insert(nullptr);
  return needed;
}

kernel_links link_kernel(const program_image &home, const kernel_description &kernel) try {
  const std::vector<const image *> needed = images_needed_by(home);
  if (!has_call_targets(kernel, needed)) return {layout_for(kernel, needed), needed};
  const std::vector<const program_image *> all = all_images();
  kernel_links links = falx::link_kernel(
      home, kernel,
      {std::vector<const image *>(all.begin(), all.end()),
       [&](const image &each, uint32_t target) { return loaded(each).target_addresses[target].load(); },
       [&](const image &one, const image &other) {
         return os::share_a_binary(loaded(one).handle, loaded(other).handle);
       }});
  links.arguments.distances = distances_between(links.addresses);
  return links;
} catch (const damaged_image &problem) {
  fail(error_kind::build, problem.what());
}

bool lacks_definitions(const program_image &start) {
  return lacks_definitions(start, images_needed_by(start));
}

} // namespace falx::runtime
