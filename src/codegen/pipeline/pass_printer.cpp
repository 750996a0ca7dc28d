#include "codegen/pipeline/pass_printer.hpp"

#include <llvm/Support/FormatVariadic.h>

namespace falx::codegen {

using namespace llvm;

pass_printer::pass_printer(const kernel_description &kernel, const pass_names &after, raw_ostream &stream)
    : stream_(stream), kernel_(formatv("kernel '{0}' ({1})", kernel.name, kernel.source)), chosen_(after),
      not_seen_(after) {
  erase(not_seen_, all_passes);
  if (after.empty()) stream_ << kernel_ << '\n';
}

void pass_printer::after_pass(StringRef name, StringRef summary, const Module &module) {
  if (is_contained(chosen_, all_passes) || is_contained(chosen_, name))
    stream_ << "; *** " << kernel_ << " after " << name << '\n' << module << '\n';
  else if (chosen_.empty())
    stream_ << formatv("  {0,-28} {1}\n", name, summary);
  erase(not_seen_, name);
  stream_.flush(); // the next pass may be the one that crashes
}

void pass_printer::restart(StringRef reason) {
  stream_ << "; *** " << kernel_ << " starts again on the scalar path, as " << reason << '\n';
}

void pass_printer::finish() const {
  for (const StringRef name : not_seen_) stream_ << "; *** " << kernel_ << " does not get " << name << '\n';
}

} // namespace falx::codegen
