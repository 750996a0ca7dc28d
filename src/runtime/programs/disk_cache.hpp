// Compiled kernels on disk. The cache is disposable: whatever goes wrong with it costs only a recompile.
#pragma once

#include "os/file.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace falx::runtime {

struct cache_entry {
  std::string binary;
  std::filesystem::path file; // starts with the binary; empty if another user could replace it
};

class disk_cache {
public:
  // The cache is off if the folder cannot be made, or if other users can write to it.
  explicit disk_cache(const std::filesystem::path &folder, uint64_t most_bytes = UINT64_MAX);

  // Under FALX_CACHE_DIR, or else the XDG cache folder. Throws if FALX_CACHE_LIMIT is malformed.
  static const disk_cache &standard();
  // Beside it: what each kernel has been specialised for.
  static const disk_cache &variant_lists();

  // Empty if the cache is off.
  const std::filesystem::path &folder() const { return folder_; }
  // Why it cannot take a new entry, as a clause; empty if it can. It tries to write a file.
  std::string obstacle() const;

  std::optional<cache_entry> find(const std::string &key) const;
  // Locked while the entry is compiled, so that threads and processes that share the cache do that once.
  std::filesystem::path lock_file(const std::string &key) const;
  // Makes room by removing the entries that were used longest ago. Returns the `file` of the new entry, which
  // is empty if it could not be written.
  std::filesystem::path store(const std::string &key, const std::string &binary) const;

  struct listed_entry {
    std::filesystem::path file;
    uintmax_t bytes;
    std::filesystem::file_time_type time;
  };

  // With what killed writers have left.
  std::vector<listed_entry> entries() const;
  // Returns how many it removed.
  size_t clear() const;

private:
  std::filesystem::path ledger() const;
  void make_room(uint64_t bytes) const;

  std::filesystem::path wanted_folder_, folder_;
  uint64_t most_blocks_;
  bool path_is_private_ = false;
};

// "500M", "1.5 GiB" or a number of bytes.
uint64_t parse_size(const char *origin, std::string_view value);

} // namespace falx::runtime
