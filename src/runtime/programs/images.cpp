#include "runtime/programs/images.hpp"

#include "device/error.hpp"
#include "runtime/programs/kernel.hpp"

#include <atomic>
#include <deque>

namespace falx::runtime {
namespace {

struct loaded_image {
  image contents;
  std::deque<kernel> kernels;
};

struct registry {
  std::mutex mutex;
  std::vector<image_handle *> handles;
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
    std::string_view bytes(static_cast<const char *>(handle.bytes), handle.size);
    loaded->contents = read_image(bytes);
  } catch (const std::runtime_error &problem) {
    fail(error_kind::build, problem.what());
  }
  for (const kernel_description &each : loaded->contents.kernels)
    loaded->kernels.emplace_back(loaded->contents, each);
  std::atomic_ref(handle.runtime_state).store(loaded.get(), std::memory_order_release);
  return *loaded.release();
}

bool supplies(const image &library, const image &user) {
  return std::ranges::find_first_of(library.exports, user.imports) != library.exports.end();
}

} // namespace

void register_image(image_handle &handle) {
  const std::scoped_lock lock(registered().mutex);
  registered().handles.push_back(&handle);
}

void unregister_image(image_handle &handle) {
  const std::scoped_lock lock(registered().mutex);
  std::erase(registered().handles, &handle);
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

std::vector<const image *> images_needed_by(const image &start) {
  std::vector<const image *> needed = {&start};
  if (start.imports.empty()) return needed;
  const std::scoped_lock lock(registered().mutex);
  for (size_t next = 0; next < needed.size(); ++next)
    for (image_handle *handle : registered().handles) {
      const image &candidate = load(*handle).contents;
      if (supplies(candidate, *needed[next]) && std::ranges::find(needed, &candidate) == needed.end())
        needed.push_back(&candidate);
    }
  return needed;
}

} // namespace falx::runtime
