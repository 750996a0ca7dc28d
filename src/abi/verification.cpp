#include "abi/verification.hpp"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <string>

namespace falx {

bool verifies_each_pass() {
  static const bool is_on = [] {
    std::string value;
    for (const char *next = std::getenv("FALX_VERIFY_IR"); next && *next; ++next)
      if (const unsigned char letter = *next; !std::isspace(letter))
        value += static_cast<char>(std::tolower(letter));
    return std::ranges::count(std::initializer_list<const char *>{"", "0", "false", "no", "off"}, value) == 0;
  }();
  return is_on;
}

} // namespace falx
