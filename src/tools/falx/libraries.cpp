#include "tools/falx/libraries.hpp"

#include "abi/installation.hpp"
#include "os/process.hpp"

#include <algorithm>
#include <regex>

namespace falx::tools {

namespace fs = std::filesystem;

std::vector<needed_library> libraries_of(const fs::path &program) {
  static const std::regex listed(R"(\t(.+) => (.+?)( \(0x\w+\))?\n)");
  static const std::regex of_machine(
      R"(lib(c|m|mvec|dl|rt|pthread|gcc_s|stdc\+\+|cuda|amdhip64|OpenCL)\.so.*)");
  std::vector<needed_library> libraries;
  const std::string listing = os::output_of({"ldd", fs::absolute(program)});
  for (std::sregex_iterator line(listing.begin(), listing.end(), listed), end; line != end; ++line) {
    const std::string name = line->str(1);
    if (std::regex_match(name, of_machine)) continue;
    if (line->str(2) == "not found")
      throw std::runtime_error(program.string() + " needs " + name +
                               ", which is not found. Add its folder to LD_LIBRARY_PATH.");
    libraries.push_back({name, line->str(2)});
  }
  return libraries;
}

fs::path code_generator_among(const std::vector<needed_library> &libraries) {
  const auto runtime = std::ranges::find(libraries, library_name, &needed_library::name);
  if (runtime == libraries.end()) return {};
  return fs::canonical(runtime->path).parent_path() / private_folder / "falx-codegen";
}

} // namespace falx::tools
