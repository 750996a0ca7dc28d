// The device code of one parse of a file, extracted and checked.
#pragma once

#include "frontend/check_device_code.hpp"
#include "frontend/kernel_requirements.hpp"
#include "frontend/parses/parse_again.hpp"

namespace falx::frontend {

struct device_code {
  parse_options how;
  parse_result parsed;                  // empty for the host's parse
  std::unique_ptr<llvm::Module> source; // null for the host's parse
  device_roots roots;
  std::unique_ptr<llvm::Module> device; // null if there are no roots
  std::vector<attribute_report> attribute_reports;
  std::vector<device_error> errors;
  std::vector<device_error> extensions; // under -Wpedantic

  bool is_valid() const { return parsed.succeeded && roots.mismatches.empty() && errors.empty(); }
  std::string first_error() const;
  // Prints its warnings and errors.
  void report(llvm::LLVMContext &context) const;
  // After `report`, for code that is valid.
  void note_positions();
};

device_code code_of_host(llvm::Module &host, device_roots roots);

// The parse has those of the host's kernels that it has too, in their order. `earlier` is a parse that goes
// into the same image, whose constants it shares.
device_code parse_device_code(llvm::Module &host, const device_roots &of_host, const parse_options &how,
                              const device_code *earlier = nullptr);

} // namespace falx::frontend
