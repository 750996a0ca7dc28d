// How an image's texels lie in memory. Compiled programs share this layout with libfalx.
#pragma once

#include <sycl/detail/config.hpp>

#include <cstddef>

FALX_BEGIN_NAMESPACE

// clang-format off
// Each with its channels' type, and whether they stand for 0 to 1.
#define FALX_IMAGE_FORMATS(X) \
  X(r8g8b8a8_unorm, std::uint8_t, true) X(r16g16b16a16_unorm, std::uint16_t, true) \
  X(r8g8b8a8_sint, std::int8_t, false) X(r16g16b16a16_sint, std::int16_t, false) X(r32b32g32a32_sint, std::int32_t, false) \
  X(r8g8b8a8_uint, std::uint8_t, false) X(r16g16b16a16_uint, std::uint16_t, false) X(r32b32g32a32_uint, std::uint32_t, false) \
  X(r16b16g16a16_sfloat, half, false) X(r32g32b32a32_sfloat, float, false) X(b8g8r8a8_unorm, std::uint8_t, true)
// clang-format on

#define FALX_FORMAT_NAME(name, Channel, normalized) name,
enum class image_format { FALX_IMAGE_FORMATS(FALX_FORMAT_NAME) };
#undef FALX_FORMAT_NAME

namespace detail {

// Unlike a buffer's, an image's first dimension is its fastest.
struct image_layout {
  image_format format;
  std::size_t extent[3] = {1, 1, 1};
  std::size_t stride[3] = {}; // in bytes

  std::size_t bytes() const { return stride[2] * extent[2]; }
  // Memory has the channels in this order.
  int channel(int position) const {
    return format == image_format::b8g8r8a8_unorm && position % 2 == 0 ? 2 - position : position;
  }
};

} // namespace detail

FALX_END_NAMESPACE
