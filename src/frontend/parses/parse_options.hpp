// The ways in which a file's device code is parsed, and which of them a file needs.
#pragma once

#include <string>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace falx::frontend {

struct parse_options {
  bool for_device = true;      // __SYCL_DEVICE_ONLY__ is defined
  bool as_spir = false;        // and __SPIR__
  std::string architecture;    // "sm_90" or "gfx90a", for that vendor's macros, builtins and assembly
  bool with_positions = false; // it has line tables
};

struct tested_macros {
  bool device_only = false;
  bool spir = false;
  bool nvidia = false;
  bool nvidia_architecture = false; // it tells NVIDIA's architectures apart
  bool amd = false;

  bool any_target() const { return spir || nvidia || amd; }
  bool any() const { return device_only || any_target(); }
  void add(const tested_macros &more);
};

// Any mention counts. Cheap for a file that has none.
tested_macros macros_tested_in(clang::Preprocessor &source);

// Why the file can have no device code, if it imports a C++20 module that tests those macros. A compiled
// interface has only the host's branches. Empty otherwise.
std::string problem_with_imports(clang::Preprocessor &source);

// The GPUs' architectures on the command line, NVIDIA's oldest first.
std::vector<std::string> named_architectures(const clang::Preprocessor &source);

// Those of `named` whose code may differ from the portable code.
std::vector<std::string> architectures_to_parse(std::vector<std::string> named, const tested_macros &tested);

// One for each vendor whose macro is tested, and that is not `named`.
std::vector<std::string> unnamed_architectures(const std::vector<std::string> &named,
                                               const tested_macros &tested);

} // namespace falx::frontend
