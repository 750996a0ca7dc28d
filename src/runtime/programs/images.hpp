// The kernel images of the running program and its libraries.
#pragma once

#include "abi/kernel_links.hpp"

#include <falx/kernel_abi.hpp>

#include <atomic>
#include <set>

namespace falx::runtime {

// Of a host variable. It changes when a library is opened again.
using host_address = std::atomic<const void *>;

// An image, with the host variables that it names. It outlives its library, and serves again when that is
// opened again, with all that has been loaded for its kernels.
struct program_image : image {
  std::string bytes;                   // a copy, as background work can outlive a library
  std::vector<host_address> name_tags; // of its kernels
  std::vector<host_address> constant_ids;
  std::vector<host_address> target_addresses;
  host_address handle; // which tells its binary
  // Under the registry's lock: the images that it has needed, and null if some definition was in none.
  mutable std::set<const image *> linked_with;
};

// Cheap: an image is read when it is first needed.
void register_image(const image_handle &handle);
void unregister_image(const image_handle &handle);

// Leaves the images whose handles lie between these addresses out of `all_images`.
void hide_images(const void *first, const void *end);

// How often an image has come or gone.
uint64_t count_registrations();

// The results live until the process ends.
const program_image &image_of(const image_handle &handle);
std::vector<const program_image *> all_images();

// `start`, and then the images that define what it calls, directly or not.
// All are program_images.
std::vector<const image *> images_needed_by(const program_image &start);

// With the call targets of all loaded images. Those in the result are program_images.
kernel_links link_kernel(const program_image &home, const kernel_description &kernel);

// Whether it calls C++ functions that no loaded image defines.
bool lacks_definitions(const program_image &start);

} // namespace falx::runtime
