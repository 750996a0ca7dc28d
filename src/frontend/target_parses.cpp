#include "frontend/target_parses.hpp"

#include "frontend/empty_kernels.hpp"

#include <llvm/IR/DiagnosticInfo.h>

namespace falx::frontend {
namespace {

using namespace llvm;

// Whether other macros could mend it.
bool is_ill_formed(const device_code &code) { return code.parsed.is_ill_formed || !code.errors.empty(); }

class parser {
public:
  parser(Module &host, const device_roots &of_host)
      : host_(host), of_host_(of_host), tested_(macros_tested_in(*host_preprocessor())),
        named_(named_architectures(*host_preprocessor())) {}

  std::vector<device_code> run() && {
    parse_portable();
    const bool lacks_portable = is_ill_formed(all_.front());
    if (!lacks_portable && !accept(all_.front())) return {};
    for (const std::string &architecture : lacks_portable ? named_ : architectures_to_parse(named_, tested_))
      if (!accept(all_.emplace_back(parse_for(architecture)))) return {};
    if (lacks_portable && !replace_portable()) return {};
    if (tested_.any_target()) mark_left_out_kernels();
    return std::move(all_);
  }

private:
  device_code parse_for(const std::string &architecture) {
    return parse_device_code(host_, of_host_, {.architecture = architecture}, &all_.back());
  }

  bool accept(device_code &code) {
    code.report(host_.getContext());
    if (code.is_valid()) code.note_positions();
    return code.is_valid();
  }

  // __SPIR__ is defined as with DPC++'s default target, unless the code under it is for Intel's compiler.
  void parse_portable() {
    device_code code = parse_device_code(host_, of_host_, {.as_spir = true});
    tested_.add(code.parsed.tested);
    if (is_ill_formed(code) && tested_.spir) {
      const std::string error = code.first_error();
      device_code plain = parse_device_code(host_, of_host_, {});
      lacks_spir_ = !is_ill_formed(plain);
      if (lacks_spir_ && !StringRef(error).contains("__spirv") && !StringRef(error).contains("__builtin_IB_"))
        host_.getContext().diagnose(DiagnosticInfoGeneric(
            "device code is parsed without __SPIR__, as it has an error with it: " + error, DS_Warning));
      return all_.push_back(std::move(plain));
    }
    all_.push_back(std::move(code));
  }

  bool replace_portable() {
    device_code &portable = all_.front();
    if (all_.size() == 1) return accept(portable);
    portable.roots = all_[1].roots;
    portable.device = nullptr;
    return true;
  }

  // By their entries on the host.
  struct effects {
    DenseSet<const Function *> with, without;
  };

  void add_effects(const device_code &code, effects &found) {
    StringSet<> &empty = empty_.emplace_back();
    if (!code.device) return;
    empty = find_empty_kernels(*code.device, code.roots);
    for (const auto &[kernel, on_host] : zip(code.roots.kernels, code.roots.on_host))
      (empty.contains(kernel.second.symbol) ? found.without : found.with).insert(on_host.entry);
  }

  // A kernel that is empty so far may have its code under the macro of a vendor that was not named.
  void mark_left_out_kernels() {
    effects found;
    for (const device_code &code : all_) add_effects(code, found);
    const auto lacks_code = [&](const Function *entry) { return !found.with.contains(entry); };
    for (const std::string &architecture : unnamed_architectures(named_, tested_)) {
      if (none_of(found.without, lacks_code)) break;
      device_code code = parse_for(architecture);
      if (!code.is_valid()) continue;
      effects more = found;
      add_effects(code, more);
      if (more.with.size() == found.with.size()) {
        empty_.pop_back();
        continue;
      }
      found = std::move(more);
      accept(all_.emplace_back(std::move(code)));
    }
    for (auto [code, empty] : zip(all_, empty_))
      for (auto [kernel, on_host] : zip(code.roots.kernels, code.roots.on_host))
        kernel.second.is_left_out = empty.contains(kernel.second.symbol) &&
                                    (!lacks_code(on_host.entry) || (lacks_spir_ && &code == all_.data()));
  }

  Module &host_;
  const device_roots &of_host_;
  tested_macros tested_;
  std::vector<std::string> named_;
  bool lacks_spir_ = false;
  std::vector<device_code> all_;
  std::vector<StringSet<>> empty_; // the empty kernels of each
};

} // namespace

std::vector<device_code> parse_for_targets(Module &host, const device_roots &of_host) {
  return parser(host, of_host).run();
}

} // namespace falx::frontend
