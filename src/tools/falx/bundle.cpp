// falx bundle: gathers a program and what it needs on a machine without Falx.
#include "abi/installation.hpp"
#include "os/file.hpp"
#include "tools/falx/commands.hpp"
#include "tools/falx/libraries.hpp"

#include <algorithm>
#include <iostream>

namespace falx::tools {
namespace {

namespace fs = std::filesystem;

constexpr char launcher[] = R"(#!/bin/sh
# Starts the program of the same name in bin, with the libraries in lib.
self=$(readlink -f "$0")
export LD_LIBRARY_PATH="${self%/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
exec "${self%/*}/bin/${self##*/}" "$@"
)";

// A file that is there already may be the source itself.
void install(const fs::path &source, const fs::path &destination) {
  fs::create_directories(destination.parent_path());
  if (!fs::exists(destination) || !fs::equivalent(source, destination))
    fs::copy_file(source, destination, fs::copy_options::overwrite_existing);
}

void copy_notices(const fs::path &from, const fs::path &to) {
  if (!fs::exists(from / "NOTICES.md")) {
    std::cerr << "falx: warning: " << from.string()
              << " lacks NOTICES.md, so the bundle has none of the licences.\n";
    return;
  }
  for (const char *name : {"LICENSE.txt", "NOTICES.md"}) install(from / name, to / name);
  for (const fs::path &text : fs::directory_iterator(from / "licenses"))
    install(text, to / "licenses" / text.filename());
}

} // namespace

int make_bundle(const bundle_options &options) {
  const fs::path program = options.program;
  const fs::path folder = options.folder;
  std::vector<needed_library> libraries = libraries_of(program);
  const fs::path generator = code_generator_among(libraries);
  if (generator.empty())
    throw std::runtime_error(options.program + " is not a program that uses " + library_name +
                             ". Build it with this Falx.");
  const fs::path start = folder / program.filename();
  if (program.filename() == "bin" || program.filename() == "lib" || program.filename() == "share" ||
      (fs::exists(start) && os::read_file(start) != launcher))
    throw std::runtime_error(
        start.string() +
        " is taken, and the bundle's start script would go there. Use another folder or name.");

  if (!options.without_generator) {
    install(generator, folder / "lib" / private_folder / "falx-codegen");
    std::ranges::copy(libraries_of(generator), std::back_inserter(libraries));
  }
  for (const auto &[name, path] : libraries) install(path, folder / "lib" / name);
  constexpr char manual[] = "share/doc/falx";
  copy_notices(generator.parent_path().parent_path().parent_path() / manual, folder / manual);
  install(program, folder / "bin" / program.filename());
  os::temporary_file(folder, launcher).move_to(start);
  fs::permissions(start, fs::status(program).permissions());
  std::cout << "Copy " << folder.string() << " as a whole, and run " << program.filename().string()
            << " in it.\n";
  return 0;
}

} // namespace falx::tools
