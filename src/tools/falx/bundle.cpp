// falx bundle: gathers a program and what it needs on a machine without Falx.
#include "abi/installation.hpp"
#include "os/file.hpp"
#include "os/process.hpp"
#include "tools/falx/commands.hpp"

#include <iostream>
#include <map>
#include <regex>

namespace falx::tools {
namespace {

namespace fs = std::filesystem;

constexpr char launcher[] = R"(#!/bin/sh
# Starts the program of the same name in bin, with the libraries in lib.
self=$(readlink -f "$0")
export LD_LIBRARY_PATH="${self%/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec "${self%/*}/bin/${self##*/}" "$@"
)";

// By the name that the loader asks for. The C and C++ runtimes and the drivers must be the machine's own.
void add_libraries(const fs::path &program, std::map<std::string, fs::path> &libraries) {
  static const std::regex listed(R"(\t(.+) => (.+?)( \(0x\w+\))?\n)");
  static const std::regex of_machine(
      R"(lib(c|m|mvec|dl|rt|pthread|gcc_s|stdc\+\+|cuda|amdhip64|OpenCL)\.so.*)");
  const std::string listing = os::output_of({"ldd", fs::absolute(program)});
  for (std::sregex_iterator line(listing.begin(), listing.end(), listed), end; line != end; ++line) {
    const std::string name = line->str(1);
    if (std::regex_match(name, of_machine)) continue;
    if (line->str(2) == "not found")
      throw std::runtime_error(program.string() + " needs " + name +
                               ", which is not found. Add its folder to LD_LIBRARY_PATH.");
    libraries[name] = line->str(2);
  }
}

// A file that is there already may be the source itself.
void install(const fs::path &source, const fs::path &destination) {
  fs::create_directories(destination.parent_path());
  if (!fs::exists(destination) || !fs::equivalent(source, destination))
    fs::copy_file(source, destination, fs::copy_options::overwrite_existing);
}

} // namespace

int make_bundle(const bundle_options &options) {
  const fs::path program = options.program;
  const fs::path folder = options.folder;
  std::map<std::string, fs::path> libraries;
  add_libraries(program, libraries);
  const auto runtime = libraries.find(library_name);
  if (runtime == libraries.end())
    throw std::runtime_error(options.program + " is not a program that uses " + library_name +
                             ". Build it with this Falx.");
  const fs::path start = folder / program.filename();
  if (program.filename() == "bin" || program.filename() == "lib" ||
      (fs::exists(start) && os::read_file(start) != launcher))
    throw std::runtime_error(
        start.string() +
        " is taken, and the bundle's start script would go there. Use another folder or name.");

  if (!options.without_generator) {
    const fs::path generator = fs::canonical(runtime->second).parent_path() / private_folder / "falx-codegen";
    install(generator, folder / "lib" / private_folder / "falx-codegen");
    add_libraries(generator, libraries);
  }
  for (const auto &[name, path] : libraries) install(path, folder / "lib" / name);
  install(program, folder / "bin" / program.filename());
  os::temporary_file(folder, launcher).move_to(start);
  fs::permissions(start, fs::status(program).permissions());
  std::cout << "Copy " << folder.string() << " as a whole, and run " << program.filename().string()
            << " in it.\n";
  return 0;
}

} // namespace falx::tools
