#include "runtime/checking.hpp"

#include "device/error.hpp"
#include "os/file.hpp"
#include "os/virtual_memory.hpp"

namespace falx::runtime {

bool is_checked() {
  static const bool set = os::environment(tally_variable).has_value();
  return set;
}

check_tally &tally() {
  static check_tally *const mapped = [] {
    try {
      return static_cast<check_tally *>(
          os::map_file(os::environment(tally_variable).value_or(""), sizeof(check_tally)));
    } catch (const std::system_error &problem) {
      report(
          std::runtime_error(concat("the summary of falx check leaves out this process: ", problem.what())));
      return new check_tally;
    }
  }();
  return *mapped;
}

} // namespace falx::runtime
