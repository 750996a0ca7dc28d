// Prints and counts what the checker finds.
#pragma once

#include "runtime/check/places.hpp"

#include <string_view>

namespace falx::check {

// `position` may be empty. Each line of `text` after the first is indented.
void print_finding(const std::string &position, bool has_line, std::string_view text);

inline void print_finding(const place &where, std::string_view text) {
  print_finding(where.spell(), where.has_line(), text);
}

// Whether nothing of this kind has been reported for the two, or for places on the same lines.
bool is_news(std::string_view kind, const place &one, const place &other, std::string_view detail = {});

} // namespace falx::check
