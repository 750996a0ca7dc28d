// Text for people: colour, and names from drivers made safe to print.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace falx::tools {

enum class colour : uint8_t { bold = 1, red = 31, green = 32, yellow = 33 };

// Plain unless standard output is a terminal, and NO_COLOR is not set.
std::string paint(colour shade, std::string_view text);

// With control characters as spaces, so that it stays one line and cannot drive the terminal.
std::string one_line(std::string text);

} // namespace falx::tools
