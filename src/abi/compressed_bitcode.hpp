// A file that only offers call targets stores its bitcode compressed, as few programs ever read it.
#pragma once

#include <string_view>

namespace falx {

// The size of the bitcode follows as 8 bytes, and then one frame of Zstandard.
inline constexpr std::string_view compressed_bitcode = "FXZS";

} // namespace falx
