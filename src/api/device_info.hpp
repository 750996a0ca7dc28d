// Answers the info::device queries from a device's facts.
#pragma once

#include "api/device.hpp"

namespace falx::api {

// Of the widest type, a vec of sixteen 8-byte elements.
inline constexpr size_t sub_buffer_alignment = 128;
// Up to here, a float coordinate tells texels and their halves apart.
inline constexpr size_t largest_image_extent = size_t{1} << 22;

// A range in a reply, in SYCL's order.
using extents = std::array<uint64_t, 3>;

// The type in which the library holds the result of a descriptor.
template <class T> struct held {
  using type = T;
};
template <> struct held<sycl::device> {
  using type = raw_handle;
};
template <> struct held<sycl::platform> {
  using type = raw_handle;
};
template <> struct held<std::vector<sycl::kernel_id>> {
  using type = std::vector<raw_handle>;
};
template <> struct held<sycl::range<3>> {
  using type = extents;
};
template <> struct held<sycl::id<3>> {
  using type = extents;
};
template <class Descriptor> using result_of = typename held<typename Descriptor::return_type>::type;

// An answer is a function, and a row of a query_table.
#define FALX_ANSWER_FOR(descriptor, name, ...)                                                               \
  result_of<descriptor> device_##name([[maybe_unused]] const runtime::device &subject,                       \
                                      [[maybe_unused]] const device_facts &facts) {                          \
    return __VA_ARGS__;                                                                                      \
  }
#define FALX_DEVICE_ROW(name, ...)                                                                           \
  {#name, [](const runtime::device &asked) { return reply_with(device_##name(asked, asked.facts())); }},

// A launch that exceeds the hardware's grid goes in pieces, so the bound is that its work-items can be
// counted.
inline size_t most_groups(const device_facts &facts) {
  return SIZE_MAX / std::max<size_t>(facts.max_group_size, 1);
}

std::vector<size_t> powers_of_two(size_t smallest, size_t largest);
reply query_device(const runtime::device &subject, const char *descriptor);
reply query_extension(const runtime::device &subject, const char *descriptor);

} // namespace falx::api
