#include "tools/compiler/find_clang.hpp"

#include "os/process.hpp"
#include "os/shared_library.hpp"
#include "tools/compiler/clang_command.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Program.h>

#include <stdexcept>

namespace falx::compiler {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

constexpr unsigned needed_version = LLVM_VERSION_MAJOR;

std::optional<unsigned> leading_number(StringRef text) {
  unsigned number = 0;
  return text.consumeInteger(10, number) ? std::nullopt : std::optional(number);
}

// Clang installs itself as bin/clang-22, or as bin/clang with its headers in lib/clang/22.
std::optional<unsigned> version_from_layout(const fs::path &binary) {
  const std::string file = binary.filename();
  if (StringRef name = file; name.consume_front("clang-")) return leading_number(name);
  if (file != "clang" && file != "clang++") return std::nullopt;
  std::vector<std::string> versions;
  std::error_code missing;
  for (const auto &entry : fs::directory_iterator(binary.parent_path().parent_path() / "lib/clang", missing))
    versions.push_back(entry.path().filename());
  return versions.size() == 1 ? leading_number(versions[0]) : std::nullopt;
}

// Nothing if it is not Clang. Asking costs a process for each compile, so only wrappers and the like are
// asked.
std::optional<unsigned> version_of(const fs::path &program) {
  const fs::path binary = fs::canonical(program);
  if (binary == os::own_binary()) return std::nullopt;
  if (const std::optional<unsigned> version = version_from_layout(binary)) return version;
  return leading_number(StringRef(os::output_of({program, "--version"})).split("clang version ").second);
}

std::string describe(const fs::path &program, std::optional<unsigned> version) {
  return program.string() +
         (version ? ", which is Clang " + std::to_string(*version) : ", which is not Clang");
}

fs::path check_override(const std::string &name) {
  const auto program = llvm::sys::findProgramByName(name);
  std::string found = "'" + name + "', which is not a program";
  if (program && llvm::sys::fs::can_execute(*program)) {
    const std::optional<unsigned> version = version_of(*program);
    if (version == needed_version) return *program;
    found = describe(*program, version);
  }
  throw std::runtime_error(
      llvm::formatv("Falx needs Clang {0}, and FALX_CLANG names {1}. Set it to the clang++ "
                    "of Clang {0}, or unset it to search the PATH.",
                    needed_version, found));
}

// These pose as compilers on the PATH. They belong in front of falx++, where they see its whole command line.
bool is_compiler_cache(const fs::path &program) {
  return llvm::is_contained({"ccache", "sccache"}, fs::canonical(program).filename());
}

} // namespace

fs::path find_clang() {
  if (const std::string name = StringRef(os::environment("FALX_CLANG").value_or("")).trim().str();
      !name.empty())
    return check_override(name);

  const std::string path = os::environment("PATH").value_or("/usr/bin:/bin");
  const std::string names[] = {"clang++-" + std::to_string(needed_version), "clang++"};
  // In a conda environment, active or not, the plugin is for the Clang that is installed with it.
  for (const std::string &name : names)
    if (fs::path program = installation_prefix() / "bin" / name;
        llvm::sys::fs::can_execute(program.string()) &&
        version_from_layout(fs::canonical(program)) == needed_version)
      return program;
  std::vector<std::string> others;
  for (const StringRef folder : llvm::split(path, ':'))
    for (const std::string &name : names) {
      fs::path program = fs::path(folder.empty() ? "." : folder.str()) / name;
      if (!llvm::sys::fs::can_execute(program.string()) || is_compiler_cache(program)) continue;
      const std::optional<unsigned> version = version_of(program);
      if (version == needed_version) return program;
      others.push_back(describe(program, version));
    }
  throw std::runtime_error(llvm::formatv(
      "Falx needs Clang {0}, and the PATH has {1}. Install Clang {0} (on Debian and Ubuntu, the package "
      "clang-{0}), or set FALX_CLANG to its clang++.",
      needed_version,
      others.empty() ? "neither " + names[0] + " nor clang++" : "only " + llvm::join(others, "; ")));
}

fs::path find_scanner(const fs::path &clang) {
  fs::path beside = fs::canonical(clang).replace_filename("clang-scan-deps");
  if (llvm::sys::fs::can_execute(beside.string())) return beside;
  // FALX_CLANG may name a wrapper.
  const auto named = llvm::sys::findProgramByName("clang-scan-deps-" + std::to_string(needed_version));
  if (named && fs::canonical(*named) != os::own_binary()) return *named;
  throw std::runtime_error(llvm::formatv(
      "CMake scans C++20 files for modules, and that needs {0}. Install it (on Debian and Ubuntu, the "
      "package "
      "clang-tools-{1}; on conda-forge, clang-tools), or configure with -DCMAKE_CXX_SCAN_FOR_MODULES=OFF.",
      beside.string(), needed_version));
}

} // namespace falx::compiler
