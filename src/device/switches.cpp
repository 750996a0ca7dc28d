#include "device/switches.hpp"

#include "device/error.hpp"
#include "os/file.hpp"

namespace falx {

std::string clean(std::string_view text) {
  constexpr std::string_view padding = " \t\r\n\"'";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(padding)));
  std::string result(text.substr(0, text.find_last_not_of(padding) + 1));
  for (char &letter : result)
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  return result;
}

bool switched_on(const char *variable, bool by_default) {
  const std::string text = clean(os::environment(variable).value_or(""));
  if (text.empty()) return by_default;
  for (const char *spelling : {"1", "on", "yes", "true"})
    if (text == spelling) return true;
  for (const char *spelling : {"0", "off", "no", "false"})
    if (text == spelling) return false;
  fail(error_kind::invalid, variable, " is '", text, "'. Set it to 0 or 1.");
}

} // namespace falx
