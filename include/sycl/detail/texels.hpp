// How an image's texels are read, written and sampled.
#pragma once

#include <sycl/detail/image_layout.hpp>
#include <sycl/math/common.hpp>
#include <sycl/vec.hpp>

FALX_BEGIN_NAMESPACE

enum class addressing_mode { mirrored_repeat, repeat, clamp_to_edge, clamp, none };
enum class filtering_mode { nearest, linear };
enum class coordinate_normalization_mode { normalized, unnormalized };

struct image_sampler {
  addressing_mode addressing;
  coordinate_normalization_mode coordinate;
  filtering_mode filtering;
};

namespace detail {

// `action` is called with a value of the channels' type, and whether they are normalized.
template <class Action>
FALX_ANNOTATE("falx.only_stores_halves")
void with_channel_type(image_format format, Action action) {
  switch (format) {
#define FALX_CASE(name, Channel, normalized)                                                                 \
  case image_format::name: return action(static_cast<Channel>(0), std::bool_constant<normalized>());
    FALX_IMAGE_FORMATS(FALX_CASE)
#undef FALX_CASE
  }
}

// Integers saturate. A NaN becomes zero.
template <class Channel, bool Normalized, class T> Channel to_channel(T value) {
  using limits = std::numeric_limits<Channel>;
  if constexpr (is_real<Channel>)
    return static_cast<Channel>(value);
  else if constexpr (Normalized)
    return static_cast<Channel>(
        sycl::rint(sycl::clamp(static_cast<float>(value), 0.0F, 1.0F) * limits::max()));
  else if constexpr (is_real<T>)
    return value != value ? 0
                          : to_channel<Channel, false>(
                                static_cast<std::int64_t>(sycl::clamp(float{value}, -0x1p32F, 0x1p32F)));
  else
    return static_cast<Channel>(
        sycl::clamp(std::int64_t{value}, std::int64_t{limits::min()}, std::int64_t{limits::max()}));
}

struct texels {
  char *first;
  const image_layout &layout;

  // Null outside the image.
  char *find(const int (&position)[3]) const {
    char *address = first;
    for (int d = 0; d < 3; ++d) {
      if (static_cast<std::size_t>(position[d]) >= layout.extent[d]) return nullptr;
      address += position[d] * layout.stride[d];
    }
    return address;
  }

  // Zero outside the image, which is the border colour too.
  template <class Colour> Colour read(const int (&position)[3]) const {
    Colour colour{};
    if (const char *address = find(position))
      with_channel_type(layout.format, [&](auto channel, auto normalized) {
        for (int i = 0; i < 4; ++i) {
          __builtin_memcpy(&channel, address + i * sizeof channel, sizeof channel);
          auto &part = colour[layout.channel(i)];
          if constexpr (normalized)
            part = static_cast<float>(channel) / std::numeric_limits<decltype(channel)>::max();
          else
            // NOLINTNEXTLINE(bugprone-signed-char-misuse): it is a number
            part = static_cast<typename Colour::value_type>(channel);
        }
      });
    return colour;
  }

  template <class Colour> void write(const int (&position)[3], const Colour &colour) const {
    if (char *address = find(position))
      with_channel_type(layout.format, [&](auto channel, auto normalized) {
        for (int i = 0; i < 4; ++i) {
          channel = to_channel<decltype(channel), normalized>(colour[layout.channel(i)]);
          __builtin_memcpy(address + i * sizeof channel, &channel, sizeof channel);
        }
      });
  }

  // The two texels around a coordinate, and the weight of the second. These are OpenCL's rules.
  struct neighbours {
    int index[2];
    float weight;
  };
  static neighbours locate(float coordinate, int size, const image_sampler &sampler, bool linear) {
    using mode = addressing_mode;
    const bool normalized = sampler.coordinate == coordinate_normalization_mode::normalized;
    const auto width = static_cast<float>(size);
    if (!normalized && sampler.addressing <= mode::repeat) coordinate /= width;
    if (sampler.addressing == mode::repeat) coordinate -= sycl::floor(coordinate);
    if (sampler.addressing == mode::mirrored_repeat)
      coordinate = sycl::fabs(coordinate - 2 * sycl::rint(coordinate / 2));
    if (normalized || sampler.addressing <= mode::repeat) coordinate *= width;
    coordinate = sycl::clamp(coordinate - (linear ? 0.5F : 0), -2.0F, width + 1);

    const auto below = static_cast<int>(sycl::floor(coordinate));
    neighbours found{{below, below + 1}, coordinate - sycl::floor(coordinate)};
    for (int &index : found.index) {
      if (sampler.addressing == mode::repeat)
        index = (index + 2 * size) % size;
      else if (sampler.addressing != mode::clamp)
        index = sycl::clamp(index, 0, size - 1);
    }
    return found;
  }

  // Integers are not interpolated.
  template <class Colour, int D>
  Colour sample(const float (&coordinates)[3], const image_sampler &sampler) const {
    const bool linear = is_real<typename Colour::value_type> && sampler.filtering == filtering_mode::linear;
    neighbours around[3] = {};
    for (int d = 0; d < D; ++d)
      around[d] = locate(coordinates[d], static_cast<int>(layout.extent[d]), sampler, linear);
    if (!linear) return read<Colour>({around[0].index[0], around[1].index[0], around[2].index[0]});

    using mixture = typename Colour::template like<float>;
    mixture sum{};
    for (int corner = 0; corner < 1 << D; ++corner) {
      int position[3] = {};
      float weight = 1;
      for (int d = 0; d < D; ++d) {
        const int side = corner >> d & 1;
        position[d] = around[d].index[side];
        weight *= side ? around[d].weight : 1 - around[d].weight;
      }
      sum += weight * read<mixture>(position);
    }
    return sum.template convert<typename Colour::value_type>();
  }
};

} // namespace detail

FALX_END_NAMESPACE
