#include "frontend/parses/parse_options.hpp"

#include "abi/image.hpp"

#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace falx::frontend {
namespace {

using namespace clang;

constexpr std::pair<llvm::StringLiteral, bool tested_macros::*> target_macros[] = {
    {"__SPIR__", &tested_macros::spir},
    {"__SPIR64__", &tested_macros::spir},
    {"__NVPTX__", &tested_macros::nvidia},
    {"__SYCL_CUDA_ARCH__", &tested_macros::nvidia},
    {"__SYCL_CUDA_ARCH__", &tested_macros::nvidia_architecture},
    {"__AMDGCN__", &tested_macros::amd},
    {"__AMDGPU__", &tested_macros::amd}};

bool is_precompiled(Preprocessor &source, StringRef macro) {
  IdentifierInfoLookup *precompiled = source.getIdentifierTable().getExternalIdentifierLookup();
  return precompiled && precompiled->get(macro);
}

// The preprocessor knows each identifier that it has met outside skipped blocks.
bool has_met(Preprocessor &source, StringRef macro) {
  const IdentifierTable &known = source.getIdentifierTable();
  return known.find(macro) != known.end() || is_precompiled(source, macro);
}

// Clang's own headers and libc++ test the macros too, for their own builds on GPUs.
bool is_from_toolchain(const Preprocessor &source, StringRef path) {
  return path.contains("/c++/v1/") ||
         path.starts_with(source.getHeaderSearchInfo().getHeaderSearchOpts().ResourceDir);
}

// Empty if it has none.
StringRef first_macro_in(StringRef text) {
  if (text.contains("__SYCL_DEVICE_ONLY__")) return "__SYCL_DEVICE_ONLY__";
  for (const auto &[name, flag] : target_macros)
    if (text.contains(name)) return name;
  return {};
}

} // namespace

void tested_macros::add(const tested_macros &more) {
  device_only |= more.device_only;
  for (const auto &[name, flag] : target_macros) this->*flag |= more.*flag;
}

tested_macros macros_tested_in(Preprocessor &source) {
  tested_macros tested{.device_only = has_met(source, "__SYCL_DEVICE_ONLY__")};
  if (!tested.device_only &&
      llvm::none_of(target_macros, [&](const auto &macro) { return has_met(source, macro.first); }))
    return tested;
  for (const auto &[name, flag] : target_macros) tested.*flag |= is_precompiled(source, name);
  // The text also has the tests in blocks that this parse has skipped.
  const auto search = [&](StringRef text) {
    for (const auto &[name, flag] : target_macros) tested.*flag |= text.contains(name);
  };
  const SourceManager &files = source.getSourceManager();
  search(files.getBufferData(files.getMainFileID()));
  for (const auto &[file, contents] : llvm::make_range(files.fileinfo_begin(), files.fileinfo_end()))
    if (!is_from_toolchain(source, file.getName())) search(contents->getBufferDataIfLoaded().value_or(""));
  return tested;
}

std::string problem_with_imports(Preprocessor &source) {
  auto *reader = static_cast<ASTReader *>(source.getExternalSource());
  if (!reader) return {};
  std::string problem;
  for (serialization::ModuleFile &module : reader->getModuleManager()) {
    if (!module.StandardCXXModule) continue;
    reader->visitInputFiles(module, true, false, [&](const serialization::InputFile &input, bool) {
      const OptionalFileEntryRef file = input.getFile();
      if (!file || !problem.empty() || is_from_toolchain(source, file->getName())) return;
      const auto text = source.getFileManager().getBufferForFile(*file);
      if (const StringRef macro = text ? first_macro_in((*text)->getBuffer()) : ""; !macro.empty())
        problem = llvm::formatv(
            "this file has device code, and reads the compiled module '{0}', which has only the host's side "
            "of the "
            "tests of {1} in {2}. Move those tests out of the module's interface, into a header or an "
            "implementation unit",
            module.ModuleName, macro, file->getName());
    });
  }
  return problem;
}

std::vector<std::string> named_architectures(const Preprocessor &source) {
  std::vector<std::string> names;
  for (const auto &[definition, is_undefined] : source.getPreprocessorOpts().Macros)
    if (const auto [macro, list] = StringRef(definition).split('='); macro == architectures_macro)
      for (const StringRef name : llvm::split(list, ',')) names.push_back(name.str());
  return names;
}

std::vector<std::string> architectures_to_parse(std::vector<std::string> named, const tested_macros &tested) {
  bool has_nvidia = false;
  std::erase_if(named, [&](const std::string &name) {
    if (!is_nvidia(name)) return !tested.amd && !tested.spir;
    return (!tested.nvidia && !tested.spir) ||
           (std::exchange(has_nvidia, true) && !tested.nvidia_architecture);
  });
  return named;
}

std::vector<std::string> unnamed_architectures(const std::vector<std::string> &named,
                                               const tested_macros &tested) {
  std::vector<std::string> names;
  if (tested.nvidia && llvm::none_of(named, is_nvidia)) names.emplace_back("sm_70");
  if (tested.amd && llvm::all_of(named, is_nvidia)) names.emplace_back("gfx90a");
  return names;
}

} // namespace falx::frontend
