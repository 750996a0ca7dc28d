// Arithmetic on parts of arrays.
#pragma once

#include "runtime/commands/recording.hpp"

#include <sycl/detail/boundary.hpp>

namespace falx::api {

using runtime::byte_run;
using sycl::detail::region;

// Nothing if it overflows.
std::optional<size_t> bytes_in(const size_t (&extents)[3], size_t element_size);
// From the first element to just past the last.
byte_run bounds_of(const region &part);
// Its elements in linear order, in as few runs as possible. The first is at `start`.
std::vector<byte_run> runs_of(const region &part, size_t start);
bool lies_within_array(const region &part);
// "offset 2x0 and range 4x8 in a buffer of 4x8"
std::string spell(const region &part);

} // namespace falx::api
