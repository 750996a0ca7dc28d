// Tells the program's own functions from those of Falx's headers and of the standard library. Debuggers and
// profilers are shown only the former.
#pragma once

#include <string_view>

namespace falx {

// `symbol` is empty in a build that has only line tables.
inline bool is_library_code(std::string_view file, std::string_view symbol) {
  const auto has = [](std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
  };
  constexpr size_t namespace_end = 16;
  const std::string_view start = symbol.substr(0, namespace_end);
  return has(file, "/c++/") || ((has(file, "include/sycl/") || has(file, "include/falx/")) &&
                                (symbol.empty() || has(start, "4sycl") || has(start, "4falx")));
}

} // namespace falx
