// Finds all that a kernel could call, among the images of a program, and lays out its argument block.
#pragma once

#include "abi/codegen_request.hpp"

#include <functional>

namespace falx {

struct program_view {
  std::vector<const image *> images;
  // Of an image's call target. Where it gives null, targets with one name are one.
  std::function<const void *(const image &, uint32_t)> address_of = [](const image &, uint32_t) {
    return nullptr;
  };
  std::function<bool(const image &, const image &)> share_a_binary = [](const image &, const image &) {
    return true;
  };
};

// The host address of an image's call target, and its place in the argument block.
struct placed_address {
  const image *home;
  uint32_t target;
  uint64_t offset;

  bool operator==(const placed_address &) const = default;
};

struct kernel_links {
  argument_layout arguments;
  std::vector<const image *> images; // the kernel's own comes first
  std::vector<placed_address> addresses;
  bool has_lookups = false; // a library that is loaded later could add to its targets
};

// Whether `link_kernel` would find more than `layout_for`. `images` are as for that.
bool has_call_targets(const kernel_description &kernel, std::span<const image *const> images);

// Throws damaged_image.
kernel_links link_kernel(const image &home, const kernel_description &kernel, const program_view &program);

} // namespace falx
