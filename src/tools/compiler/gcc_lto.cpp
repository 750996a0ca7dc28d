#include "tools/compiler/gcc_lto.hpp"

#include "os/process.hpp"

#include <llvm/ADT/StringRef.h>

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

namespace falx::compiler {
namespace {

using llvm::StringRef;

// Empty for none.
std::string take_gcc(std::vector<std::string> &arguments) {
  constexpr StringRef option = "--lto-of=";
  std::string gcc;
  for (StringRef argument : arguments)
    if (argument.consume_front(option)) gcc = argument;
  std::erase_if(arguments, [&](StringRef each) { return each.starts_with(option); });
  return gcc;
}

} // namespace

void add_gcc_lto_plugin(std::vector<std::string> &arguments) {
  const std::string gcc = take_gcc(arguments);
  if (gcc.empty()) return;
  const std::filesystem::path wrapper =
      StringRef(os::output_of({gcc, "-print-prog-name=lto-wrapper"})).trim().str();
  const std::filesystem::path plugin = wrapper.parent_path() / "liblto_plugin.so";
  if (!wrapper.is_absolute() || !std::filesystem::exists(plugin)) return;
  setenv("COLLECT_GCC", gcc.c_str(), 1);
  setenv("COLLECT_GCC_OPTIONS", "'-flto=auto'", 1);
  // It stays open in the Clang that replaces this program, and needs no removing.
  const std::string resolutions =
      "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(dup(os::file_in_memory("").get()));
  arguments.insert(std::ranges::find(arguments, "--"),
                   {"--start-no-unused-arguments", "-Wl,-plugin," + plugin.string(),
                    "-Wl,-plugin-opt=" + wrapper.string(), "-Wl,-plugin-opt=-fresolution=" + resolutions,
                    "--end-no-unused-arguments"});
}

} // namespace falx::compiler
