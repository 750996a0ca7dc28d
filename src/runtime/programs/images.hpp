// The kernel images of the running program and its libraries.
#pragma once

#include "abi/image.hpp"

#include <falx/kernel_abi.hpp>

namespace falx::runtime {

class kernel;

// Cheap: an image is read when it is first needed.
void register_image(image_handle &handle);
void unregister_image(image_handle &handle);

// The result lives until the process ends.
kernel &kernel_of(const kernel_handle &handle);

// `start`, and then the images that define what it calls, directly or not.
std::vector<const image *> images_needed_by(const image &start);

} // namespace falx::runtime
