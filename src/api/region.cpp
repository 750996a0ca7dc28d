#include "api/region.hpp"

#include <algorithm>

namespace falx::api {
namespace {

size_t byte_offset(const region &part, size_t slice, size_t row, size_t column) {
  return ((slice * part.extent[1] + row) * part.extent[2] + column) * part.element_size;
}

} // namespace

std::optional<size_t> bytes_in(const size_t (&extents)[3], size_t element_size) {
  if (std::ranges::count(extents, 0) > 0) return 0;
  for (const size_t extent : extents)
    if (__builtin_mul_overflow(element_size, extent, &element_size)) return std::nullopt;
  return element_size;
}

byte_run bounds_of(const region &part) {
  if (bytes_in(part.size, 1) == 0) return {0, 0};
  return {byte_offset(part, part.offset[0], part.offset[1], part.offset[2]),
          byte_offset(part, part.size[0] - 1, part.size[1] - 1, part.size[2])};
}

bool lies_within_array(const region &part) {
  for (int d = 0; d < 3; ++d)
    if (part.size[d] > part.extent[d] || part.offset[d] > part.extent[d] - part.size[d]) return false;
  return true;
}

std::string spell(const region &part) {
  const auto numbers = [&](const size_t (&values)[3]) {
    return join(std::span(values).last(part.dimensions), "x",
                [](size_t value) { return std::to_string(value); });
  };
  return concat("offset ", numbers(part.offset), " and range ", numbers(part.size), " in a buffer of ",
                numbers(part.extent));
}

std::vector<byte_run> runs_of(const region &part, size_t start) {
  if (const size_t bytes = bounds_of(part).bytes; bytes == bytes_in(part.size, part.element_size))
    return {{start, bytes}};
  std::vector<byte_run> result;
  for (size_t slice = 0; slice < part.size[0]; ++slice)
    for (size_t row = 0; row < part.size[1]; ++row) {
      const byte_run next{start + byte_offset(part, slice, row, 0), part.size[2] * part.element_size};
      if (!result.empty() && result.back().offset + result.back().bytes == next.offset)
        result.back().bytes += next.bytes;
      else
        result.push_back(next);
    }
  return result;
}

} // namespace falx::api
