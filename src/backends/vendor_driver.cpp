#include "backends/vendor_driver.hpp"

#include "device/error.hpp"
#include "os/file.hpp"

#include <cstdlib>

namespace falx {

os::shared_library open_vendor_library(std::initializer_list<const char *> names,
                                       const char *how_to_install) {
  std::string first_complaint;
  for (const char *name : names) {
    try {
      return os::shared_library(name);
    } catch (const std::runtime_error &problem) {
      // The loader names a file that it found by its path, and a missing dependency by that one's name.
      std::error_code unreadable;
      if (!std::string_view(problem.what()).starts_with(concat(name, ": ")) ||
          (*name == '/' && std::filesystem::exists(name, unreadable)))
        throw survey_stop({finding::weight::fault, concat(name, " cannot be loaded: ", problem.what()),
                           "Reinstall the driver, or take the broken copy out of LD_LIBRARY_PATH."});
      if (first_complaint.empty()) first_complaint = problem.what();
    }
  }
  throw survey_stop({finding::weight::note, "the library is missing: " + first_complaint, how_to_install});
}

void note_visibility_variables(survey &result, std::initializer_list<const char *> variables) {
  for (const char *variable : variables)
    if (const char *value = std::getenv(variable))
      result.findings.push_back(
          {finding::weight::note,
           *value ? concat(variable, "=", value,
                           " hides the GPUs that it does not list, and an invalid entry ends the list")
                  : concat(variable, " is empty, which hides every GPU"),
           concat("Unset ", variable, " to see all GPUs.")});
}

void check_device_file(survey &result, const char *path) {
  if (os::denies_access(path))
    result.findings.push_back({finding::weight::fault,
                               concat("this user has no permission to read and write ", path),
                               concat("Join the group that 'ls -l ", path, "' shows, and log in again.")});
}

std::string rdna_note(uint64_t reported_units) {
  return concat("RDNA drivers count work-group processors of two compute units each: ", reported_units,
                " reported are ", 2 * reported_units, " as marketed");
}

} // namespace falx
