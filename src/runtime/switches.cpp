#include "runtime/switches.hpp"

#include "device/error.hpp"
#include "os/file.hpp"
#include "runtime/discovery/selector_text.hpp"

namespace falx::runtime {

bool switched_on(const char *variable) {
  const std::string text = clean(os::environment(variable).value_or("1"));
  for (const char *spelling : {"1", "on", "yes", "true", ""})
    if (text == spelling) return true;
  for (const char *spelling : {"0", "off", "no", "false"})
    if (text == spelling) return false;
  fail(error_kind::invalid, variable, " is '", text, "'. Set it to 0 or 1.");
}

bool is_checked() {
  static const bool set = os::environment(findings_variable).has_value();
  return set;
}

} // namespace falx::runtime
