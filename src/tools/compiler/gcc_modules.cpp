#include "tools/compiler/gcc_modules.hpp"

#include "os/file.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <nlohmann/json.hpp>

#include <map>
#include <stdexcept>

namespace falx::compiler {
namespace {

namespace fs = std::filesystem;
using llvm::StringRef;

// From a module's name to its compiled interface.
using module_map = std::map<std::string, std::string>;

constexpr llvm::StringLiteral mapper_flag = "-fmodule-mapper=";

module_map read_map(StringRef text) {
  module_map modules;
  for (const StringRef line : llvm::split(text, '\n'))
    if (const auto [name, file] = line.split(' '); !file.empty() && name != "$root")
      modules.emplace(name, file);
  return modules;
}

// Empty if the file is no interface. CMake keeps the result of its scan beside the map.
std::string provided_module(fs::path map) {
  const auto scan = nlohmann::json::parse(os::read_file(map.replace_extension("ddi")).value_or("{}"));
  return scan.value("/rules/0/provides/0/logical-name"_json_pointer, "");
}

// Clang needs the indirect imports too, which g++'s map leaves out. So each interface has a list beside it.
fs::path import_list_of(const std::string &interface) { return interface + ".imports"; }

module_map with_indirect_imports(const module_map &direct) {
  module_map all = direct;
  for (const auto &[name, file] : direct) {
    const std::optional<std::string> list = os::read_file(import_list_of(file));
    if (!list)
      throw std::runtime_error("the module '" + name +
                               "' was compiled by g++, and a SYCL target cannot import that. Call "
                               "add_sycl_to_target on the module's target too.");
    all.merge(read_map(*list));
  }
  return all;
}

std::vector<std::string> flags_for(const fs::path &map) {
  const std::optional<std::string> text = os::read_file(map);
  if (!text) throw std::runtime_error("cannot read the module map " + map.string());
  module_map direct = read_map(*text);
  const auto own = direct.extract(provided_module(map));
  std::vector<std::string> flags = {own ? "-xc++-module" : "-xc++"};
  std::string list;
  for (const auto &[name, file] : with_indirect_imports(direct)) {
    flags.push_back(llvm::join_items("=", "-fmodule-file", name, file));
    list.append(name).append(" ").append(file).append("\n");
  }
  if (!own) return flags;
  flags.push_back("-fmodule-output=" + own.mapped());
  os::temporary_file(fs::absolute(own.mapped()).parent_path(), list).move_to(import_list_of(own.mapped()));
  return flags;
}

} // namespace

bool is_gcc_module_flag(StringRef argument) {
  return argument == "-fmodules-ts" || argument.starts_with(mapper_flag) || argument.starts_with("-fdeps-");
}

void translate_gcc_modules(std::vector<std::string> &arguments) {
  auto place = llvm::find_if(arguments, [](StringRef each) { return each.starts_with(mapper_flag); });
  if (place == arguments.end()) return;
  const std::vector<std::string> flags = flags_for(place->substr(mapper_flag.size()));
  // The language must be named after CMake's own "-x c++".
  const std::string_view language[] = {"-x", "c++"};
  if (const auto named = std::ranges::search(std::ranges::subrange(place, arguments.end()), language))
    place = named.end();
  arguments.insert(place, flags.begin(), flags.end());
  std::erase_if(arguments, is_gcc_module_flag);
}

} // namespace falx::compiler
