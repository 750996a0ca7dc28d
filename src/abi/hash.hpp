// The content hash of images and cache entries.
#pragma once

#include <string>
#include <string_view>

namespace falx {

inline constexpr size_t hash_length = 32;

// 128 bits as `hash_length` hexadecimal digits.
std::string content_hash(std::string_view bytes);

} // namespace falx
