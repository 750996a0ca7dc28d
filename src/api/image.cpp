// Checks an image's layout.
#include "api/device_info.hpp"

namespace falx::api {
namespace {

// 0 for what is no format.
size_t texel_bytes(sycl::image_format format) {
  using half = uint16_t;
  switch (format) {
#define FALX_TEXEL_BYTES(name, Channel, normalized)                                                          \
  case sycl::image_format::name: return 4 * sizeof(Channel);
    FALX_IMAGE_FORMATS(FALX_TEXEL_BYTES) // NOLINT(bugprone-branch-clone)
  }
  return 0;
}

void complete(image_layout &layout) {
  size_t least = texel_bytes(layout.format);
  if (least == 0) fail(error_kind::invalid, static_cast<int>(layout.format), " is not an image_format.");
  for (int d = 0; d < 3; ++d) {
    if (layout.extent[d] > largest_image_extent)
      fail(error_kind::invalid, "the image has ", layout.extent[d], " texels in dimension ", d,
           ", and the limit is ", largest_image_extent, ".");
    if (layout.stride[d] == 0) layout.stride[d] = least;
    if (layout.stride[d] < least)
      fail(error_kind::invalid, "the image's ", d == 1 ? "rows" : "slices", " have ", least,
           " bytes, and their pitch is only ", layout.stride[d], ".");
    if (__builtin_mul_overflow(layout.stride[d], layout.extent[d], &least))
      fail(error_kind::memory_allocation, "the image has more bytes than a size_t can count.");
  }
}

} // namespace

extern "C" status falx_image_complete(image_layout *layout) {
  return catching([&] { complete(*layout); });
}

} // namespace falx::api
