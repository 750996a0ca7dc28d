#include "codegen/pipeline/pass_runner.hpp"

#include "codegen/pipeline/shared_passes.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/FormatVariadic.h>

namespace falx::codegen {

using namespace llvm;

namespace {

void verify_after(StringRef name, const Module &module) {
  std::string faults;
  raw_string_ostream stream(faults);
  bool lacks_positions = false; // new calls get theirs just before LLVM's passes run
  if (verifyModule(module, &stream, &lacks_positions))
    throw compile_error(
        formatv("the pass '{0}' has left invalid IR. This is a fault in Falx: {1}", name, faults));
}

} // namespace

pass_runner::pass_runner(target &device) : device_(device), passes_(shared_passes(device)) {
  for (pass &own : device.own_passes()) {
    assert(!find(own.name) && "each pass has a name of its own");
    passes_.push_back(std::move(own));
  }
}

const pass *pass_runner::find(StringRef name) const {
  const auto found = find_if(passes_, [&](const pass &each) { return each.name == name; });
  return found == passes_.end() ? nullptr : &*found;
}

StringRef pass_runner::spelling_of(StringRef typed) const {
  std::string name = typed.trim().lower();
  std::ranges::replace_if(name, [](char letter) { return letter == '_' || letter == ' '; }, '-');
  if (const pass *found = find(name)) return found->name;
  throw compile_error(formatv("there is no pass '{0}' for the target {1}. Its passes are {2}.", typed,
                              device_.request().target.architecture,
                              join(map_range(passes_, [](const pass &each) { return each.name; }), ", ")));
}

void pass_runner::run(ArrayRef<StringRef> names, bool verifies, pass_observer *observer) const {
  for (const StringRef name : names) {
    const pass *own = find(name);
    assert((own || name.contains('(')) && "a pipeline names only its target's passes, and LLVM's");
    if (own)
      own->run();
    else
      device_.kernel().run(name);
    assert(is_contained(make_pointer_range(device_.module()), &device_.entry()) && "no pass drops the entry");
    if (observer)
      observer->after_pass(name, own ? own->summary : StringLiteral("LLVM's passes"), device_.module());
    if (verifies) verify_after(name, device_.module());
  }
}

} // namespace falx::codegen
