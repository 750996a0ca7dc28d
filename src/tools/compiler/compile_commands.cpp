#include "tools/compiler/compile_commands.hpp"

#include "os/file.hpp"
#include "os/shared_library.hpp"
#include "tools/compiler/arguments.hpp"
#include "tools/compiler/clang_command.hpp"
#include "tools/compiler/foreign_flags.hpp"
#include "tools/compiler/gcc_modules.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Program.h>
#include <nlohmann/json.hpp>

namespace falx::compiler {
namespace {

namespace fs = std::filesystem;
using json = nlohmann::ordered_json;

// add_sycl_to_target gives it to its targets, whose commands name the project's compiler.
constexpr char sycl_macro[] = "-DSYCL_LANGUAGE_VERSION=202012L";

// A build may know it as icpx or acpp.
bool is_falx(const std::string &compiler, const fs::path &folder) {
  if (fs::path(compiler).filename() == "falx++") return true;
  const auto found = llvm::sys::findProgramByName(compiler);
  std::error_code missing;
  return found && fs::equivalent(folder / *found, os::own_binary(), missing);
}

std::vector<std::string> for_stock_tools(const std::vector<std::string> &words, size_t compiler) {
  target_list unused;
  std::vector<std::string> result = translate_flags(words, unused);
  std::erase_if(result, is_gcc_module_flag);
  const fs::path prefix = installation_prefix();
  // The tools would take acpp and dpcpp for preprocessors.
  if (result[compiler].ends_with("cpp")) result[compiler] = prefix / "bin/falx++";
  const std::string headers = prefix / "include";
  // A precompiled header is refused without the defaults that it was made with.
  std::vector<std::string> first = default_flags(result);
  first.insert(first.end(), {"-idirafter" + headers + "/falx/mkl", "-isystem" + headers, sycl_macro});
  for (const std::string &flag : first)
    if (!llvm::is_contained(result, flag)) result.insert(result.begin() + compiler + 1, flag);
  for (const char *flag : {"-Qunused-arguments", "-Wno-unknown-attributes", "-Wno-unknown-warning-option",
                           "-Wno-ignored-optimization-argument"})
    if (!llvm::is_contained(result, flag)) result.insert(std::ranges::find(result, "--"), flag);
  return result;
}

void fix_entry(json &entry) {
  const bool is_split = entry.contains("arguments");
  const std::vector<std::string> words = is_split ? entry["arguments"].get<std::vector<std::string>>()
                                                  : split_words(entry.at("command").get<std::string>());
  if (words.empty()) return;
  const size_t compiler =
      words.size() > 1 && fs::path(words[0]).filename().string().ends_with("cache") ? 1 : 0;
  if (!is_falx(words[compiler], entry.value("directory", "")) && !llvm::is_contained(words, sycl_macro))
    return;
  const std::vector<std::string> fixed = for_stock_tools(words, compiler);
  if (is_split)
    entry["arguments"] = fixed;
  else
    entry["command"] = quote_words(fixed);
}

} // namespace

void fix_compile_commands(fs::path database) try {
  if (fs::is_directory(database)) database /= "compile_commands.json";
  const std::optional<std::string> text = os::read_file(database);
  if (!text)
    throw std::runtime_error("cannot read " + database.string() +
                             ". CMake writes it with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON.");
  const json before = json::parse(*text);
  json entries = before;
  for (json &entry : entries.get_ref<json::array_t &>()) fix_entry(entry);
  if (entries == before) return;
  // Projects link to it from their source folder.
  const fs::path file = fs::canonical(database);
  os::temporary_file next(file.parent_path(), entries.dump(2) + "\n");
  fs::permissions(next.path(), fs::status(file).permissions());
  next.move_to(file);
} catch (const json::exception &problem) {
  throw std::runtime_error(database.string() + " is no compilation database: " + problem.what());
}

} // namespace falx::compiler
