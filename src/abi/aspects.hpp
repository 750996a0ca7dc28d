// A set of sycl::aspect values, by number.
#pragma once

#include <bitset>

namespace falx {

// As many as an attribute_value has bits for.
inline constexpr size_t most_aspects = 192;
using aspect_set = std::bitset<most_aspects>;

} // namespace falx
