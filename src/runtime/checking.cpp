#include "runtime/checking.hpp"

#include "os/file.hpp"

namespace falx::runtime {

bool is_checked() {
  static const bool set = os::environment(findings_variable).has_value();
  return set;
}

} // namespace falx::runtime
