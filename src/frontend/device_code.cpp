#include "frontend/device_code.hpp"

#include "frontend/call_targets.hpp"
#include "frontend/extract.hpp"
#include "frontend/host_constructs.hpp"
#include "frontend/kernel_requirements.hpp"

#include <llvm/Bitcode/BitcodeReader.h>

namespace falx::frontend {
namespace {

using namespace llvm;

// Gives `use` the device code of a parse with line tables, unless that fails.
void with_positions(LLVMContext &context, parse_options how,
                    function_ref<void(const Module &, const device_roots &)> use) {
  if (!host_preprocessor()) return;
  how.with_positions = true;
  const parse_result parsed = parse_to_bitcode(how);
  if (!parsed.succeeded) return;
  const std::unique_ptr<Module> source = cantFail(parseBitcodeFile({parsed.bitcode, ""}, context));
  const device_roots roots = take_device_roots(*source);
  use(*extract_device_code(*source, roots, how.architecture), roots);
}

void extract(device_code &code, Module &host, const Module &source) {
  if (code.roots.empty()) return;
  code.device = extract_device_code(source, code.roots, code.how.architecture);
  code.attribute_reports = find_kernel_requirements(host, source, *code.device, code.roots);
  for (device_error &each : check_device_code(*code.device, code.roots, code.how.architecture))
    (each.is_extension ? code.extensions : code.errors).push_back(std::move(each));
  describe_call_targets(host, source, *code.device, code.roots);
}

} // namespace

std::string device_code::first_error() const {
  return errors.empty() ? parsed.diagnostics.first_error()
                        : StringRef(errors.front().message).split('\n').first.str();
}

void device_code::report(LLVMContext &context) const {
  parsed.diagnostics.print();
  if (!parsed.succeeded) context.emitError("the errors above are from the parse of this file " + spell(how));
  for (const std::string &mismatch : roots.mismatches) context.emitError(mismatch);
  for (const attribute_report &each : attribute_reports) each.report();
  std::vector<device_error> found = errors;
  append_range(found, extensions);
  if (found.empty()) return;
  bool found_again = false;
  if (!found.front().position)
    with_positions(context, how, [&](const Module &positioned, const device_roots &its_roots) {
      for (const device_error &error : check_device_code(positioned, its_roots, how.architecture)) {
        error.report();
        found_again = true;
      }
    });
  if (!found_again)
    for (const device_error &error : found) error.report();
}

void device_code::note_positions() {
  if (!device) return;
  if (!needs_positions(*device)) return note_host_constructs(*device, *device);
  with_positions(device->getContext(), how, [&](const Module &positioned, const device_roots &) {
    note_host_constructs(*device, positioned);
  });
}

device_code code_of_host(Module &host, device_roots roots) {
  device_code code{.how = {.for_device = false}, .parsed = {.succeeded = true}, .roots = std::move(roots)};
  extract(code, host, host);
  return code;
}

device_code parse_device_code(Module &host, const device_roots &of_host, const parse_options &how,
                              const device_code *earlier) {
  device_code code{.how = how, .parsed = parse_to_bitcode(how)};
  if (!code.parsed.succeeded) return code;
  code.source = cantFail(parseBitcodeFile({code.parsed.bitcode, ""}, host.getContext()));
  code.parsed.bitcode = std::string();
  code.roots = take_matching_roots(*code.source, of_host, spell(how));
  if (earlier) {
    code.roots.constants = earlier->roots.constants;
    code.roots.call_targets = earlier->roots.call_targets;
    code.roots.call_target_positions = earlier->roots.call_target_positions;
  }
  extract(code, host, *code.source);
  return code;
}

} // namespace falx::frontend
