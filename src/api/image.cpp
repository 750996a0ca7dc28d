#include "api/buffer_state.hpp"

#include <sycl/image.hpp>

using namespace falx::api;
using falx::error_kind;

sycl::detail::image_layout sycl::detail::complete(image_layout layout) {
  size_t least = 0;
  with_channel_type(layout.format, [&](auto channel, auto) { least = 4 * sizeof channel; });
  if (least == 0)
    falx::api::raise(error_kind::invalid, static_cast<int>(layout.format), " is not an image_format.");
  for (int d = 0; d < 3; ++d) {
    if (layout.extent[d] > largest_image_extent)
      falx::api::raise(error_kind::invalid, "the image has ", layout.extent[d], " texels in dimension ", d,
                       ", and the limit is ", largest_image_extent, ".");
    if (layout.stride[d] == 0) layout.stride[d] = least;
    if (layout.stride[d] < least)
      falx::api::raise(error_kind::invalid, "the image's ", d == 1 ? "rows" : "slices", " have ", least,
                       " bytes, and their pitch is only ", layout.stride[d], ".");
    if (__builtin_mul_overflow(layout.stride[d], layout.extent[d], &least))
      falx::api::raise(error_kind::memory_allocation, "the image has more bytes than a size_t can count.");
  }
  return layout;
}

void sycl::detail::accessor_handle::describe_image(const image_layout &layout, int dimensions) const {
  falx::api::state_of(*this)->image = std::make_unique<image_shape>(layout, dimensions);
}
