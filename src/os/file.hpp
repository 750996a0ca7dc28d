// Files and folders. Failures are std::system_error.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace falx::os {

// Closes its descriptor.
class file_descriptor {
public:
  explicit file_descriptor(int number = -1) : number_(number) {}
  file_descriptor(file_descriptor &&other) noexcept : number_(other.number_) { other.number_ = -1; }
  file_descriptor &operator=(file_descriptor &&other) noexcept;
  ~file_descriptor();

  int get() const { return number_; }

private:
  int number_;
};

// A new file that only its owner can use, removed at the end of its life unless it was moved into place.
class temporary_file {
public:
  temporary_file(const std::filesystem::path &folder, std::string_view contents);
  temporary_file(const temporary_file &) = delete;
  temporary_file &operator=(const temporary_file &) = delete;
  ~temporary_file();

  const std::filesystem::path &path() const { return path_; }
  // Atomic within one file system.
  void move_to(const std::filesystem::path &destination);

private:
  std::filesystem::path path_;
};

// A new folder that only its owner can use, removed with its contents at the end of its life.
class temporary_folder {
public:
  temporary_folder();
  temporary_folder(const temporary_folder &) = delete;
  temporary_folder &operator=(const temporary_folder &) = delete;
  ~temporary_folder();

  const std::filesystem::path &path() const { return path_; }

private:
  std::filesystem::path path_;
};

// Waits up to 10 seconds until no other process holds the lock. After that, or where the file cannot be made
// or locked, it holds nothing.
class file_lock {
public:
  explicit file_lock(std::filesystem::path path);
  file_lock(const file_lock &) = delete;
  file_lock &operator=(const file_lock &) = delete;
  // Removes the file.
  ~file_lock();

private:
  std::filesystem::path path_;
  file_descriptor file_;
};

// It has no name in any folder, and needs no room on a disk.
file_descriptor file_in_memory(std::string_view contents);

// Nothing if the file cannot be read.
std::optional<std::string> read_file(const std::filesystem::path &path);
// Nothing too unless it is a plain file of this user's that no other can write to.
std::optional<std::string> read_private_file(const std::filesystem::path &path);
std::optional<std::string> read_to_end(int descriptor);

// Creates the folder, for its owner alone, if it is missing. Returns whether only this user can write to it.
bool make_private_folder(const std::filesystem::path &folder);

// Whether no other user could replace the folder, or one on the way to it. The path has no links.
bool leads_privately_to(const std::filesystem::path &folder);

// Appends zeros, atomically among processes. Returns the new length, or 0 on failure.
uint64_t lengthen_file(const std::filesystem::path &path, size_t bytes);

// Whether the file exists, and this user may not read and write it.
bool denies_access(const std::filesystem::path &path);

// Nothing if the variable is unset or empty.
std::optional<std::string> environment(const char *name);

[[noreturn]] void throw_errno(const std::string &action);

} // namespace falx::os
